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
