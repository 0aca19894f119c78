// The words that an array holds in place of each double; see glsl/rewrites/word_arrays.hpp.

struct rn_Words3 { uvec4 low; uvec2 high; };
struct rn_Words4 { uvec4 low; uvec4 high; };

uvec2 rn_to_words1(double value) { return unpackDouble2x32(value); }
uvec4 rn_to_words2(dvec2 value) { return uvec4(rn_to_words1(value.x), rn_to_words1(value.y)); }
rn_Words3 rn_to_words3(dvec3 value) { return rn_Words3(rn_to_words2(value.xy), rn_to_words1(value.z)); }
rn_Words4 rn_to_words4(dvec4 value) { return rn_Words4(rn_to_words2(value.xy), rn_to_words2(value.zw)); }

double rn_from_words1(uvec2 words) { return packDouble2x32(words); }
dvec2 rn_from_words2(uvec4 words) { return dvec2(rn_from_words1(words.xy), rn_from_words1(words.zw)); }
dvec3 rn_from_words3(rn_Words3 words) { return dvec3(rn_from_words2(words.low), rn_from_words1(words.high)); }
dvec4 rn_from_words4(rn_Words4 words) { return dvec4(rn_from_words2(words.low), rn_from_words2(words.high)); }
