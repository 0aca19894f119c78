// A dvec3 or dvec4 has more words than a vector holds. Templates index them in a list of eight.

dvec4 rn_to_dvec4(uint words[8]) {
    return dvec4(rn_to_dvec2(uvec4(words[0], words[1], words[2], words[3])),
                 rn_to_dvec2(uvec4(words[4], words[5], words[6], words[7])));
}
dvec3 rn_to_dvec3(uint words[8]) { return rn_to_dvec4(words).xyz; }

uint[8] rn_listed_words(uvec4 low, uvec4 high) {
    return uint[8](low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w);
}
uint[8] rn_words(dvec3 value) { return rn_listed_words(rn_words(value.xy), rn_words(value.z)); }
uint[8] rn_words(dvec4 value) { return rn_listed_words(rn_words(value.xy), rn_words(value.zw)); }

// In arrays, a double is held as its two words. NVIDIA's driver may round it there, and gives a dvec3
// in shared memory too little room.
struct rn_Held6 { uvec4 low; uvec2 high; };
struct rn_Held8 { uvec4 low; uvec4 high; };
uvec2 rn_hold(double value) { return rn_words(value).xy; }
uvec4 rn_hold(dvec2 value) { return rn_words(value); }
rn_Held6 rn_hold(dvec3 value) { return rn_Held6(rn_hold(value.xy), rn_hold(value.z)); }
rn_Held8 rn_hold(dvec4 value) { return rn_Held8(rn_hold(value.xy), rn_hold(value.zw)); }
double rn_release(uvec2 words) { return rn_to_double(words.xyxy); }
dvec2 rn_release(uvec4 words) { return rn_to_dvec2(words); }
dvec3 rn_release(rn_Held6 words) { return dvec3(rn_release(words.low), rn_release(words.high)); }
dvec4 rn_release(rn_Held8 words) { return dvec4(rn_release(words.low), rn_release(words.high)); }
