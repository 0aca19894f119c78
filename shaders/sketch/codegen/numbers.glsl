// The table of numbers, which has the metrics and whatever differs between an ensemble's members.
// It follows the record of device errors in that buffer, so it takes no binding of its own. A slot
// has its number three times: as a double, a float and an integer.
#include "../../compute/errors.glsl"

// The table's first word, and the words of one member's row.
uniform ivec2 rn_number_table;
uniform int rn_first_member;

// The members of a launch lie along its third axis.
int rn_member() {
#if $MEMBERS
    return rn_first_member + int(gl_WorkGroupID.z);
#else
    return rn_first_member;
#endif
}

int rn_word_of_slot(int slot) { return rn_number_table.x + rn_member() * rn_number_table.y + 4 * slot; }

double rn_double_number(int slot) {
    int word = rn_word_of_slot(slot);
    return packDouble2x32(uvec2(rn_errors[word], rn_errors[word + 1]));
}
float rn_float_number(int slot) { return intBitsToFloat(rn_errors[rn_word_of_slot(slot) + 2]); }
int rn_int_number(int slot) { return rn_errors[rn_word_of_slot(slot) + 3]; }

void rn_fill_slot(int slot, double value) {
    int word = rn_word_of_slot(slot);
    uvec2 words = unpackDouble2x32(value);
    rn_errors[word] = int(words.x);
    rn_errors[word + 1] = int(words.y);
    rn_errors[word + 2] = floatBitsToInt(float(value));
}
