// Where threads leave a change for a double that another thread has locked; see double_atomics.glsl.
// The lots are the last words of the error record, and are empty between launches. A lot has a mask
// of the spaces in use, and then three words a space: a key, which is 0 unless the value is ready,
// and the value.

// with_driver_macros() enables the driver's 64-bit atomics in a shader that has this line.
#define RN_SCATTERS_DOUBLES

const uint RN_NO_CHANGE = 0u;
const uint RN_CHANGE_add = 1u;
const uint RN_CHANGE_min = 2u;
const uint RN_CHANGE_max = 3u;
// This one is never parked, so it needs no room in a key.
const uint RN_CHANGE_set = 4u;

double rn_combined(uint how, double a, double b) {
    return how == RN_CHANGE_add   ? a + b
           : how == RN_CHANGE_min ? min(a, b)
           : how == RN_CHANGE_max ? max(a, b)
                                  : b;
}

// The high word of a signalling NaN, which no arithmetic gives.
const uint RN_LOCKED = 0x7ff5a5a5u;
const uint RN_QUIET_NAN_BIT = 0x00080000u;
// The tries before a thread parks. Lanes that meet in one cell take turns, so a few are normal.
const int RN_PATIENCE = 12;

// parking_words in field_slots.hpp is the product of these.
const int RN_PARKING_FIELDS = 16;
const int RN_LOTS = 8;
const int RN_LOT_WORDS = 1 + 32 * 3;

int rn_parking_lot(int field, int word) {
    int lot = field * RN_LOTS + int(uint(word) * 0x9e3779b1u >> 29);
    return rn_errors.length() - (lot + 1) * RN_LOT_WORDS;
}

// Returns false if the lot is full, or another thread took the same space.
bool rn_park(int lot, int word, uint how, double value) {
    int space = findLSB(~atomicOr(rn_errors[lot], 0));
    int bit = space < 0 ? 0 : 1 << space;
    bool has_space = (~atomicOr(rn_errors[lot], bit) & bit) != 0;
    if (has_space) {
        int at = lot + 1 + 3 * space;
        atomicExchange(rn_errors[at + 1], int(unpackDouble2x32(value).x));
        atomicExchange(rn_errors[at + 2], int(unpackDouble2x32(value).y));
        memoryBarrierBuffer();
        atomicExchange(rn_errors[at], 2 * word + int(how));
    }
    memoryBarrierBuffer();
    return has_space;
}

// Combines the values that are parked for this word with `value`, if they are of the kind `how`.
// With RN_NO_CHANGE, the first that it finds sets the kind.
void rn_take_parked(int lot, int word, inout uint how, inout double value) {
    for (uint spaces = uint(atomicOr(rn_errors[lot], 0)); spaces != 0u; spaces &= spaces - 1u) {
        int at = lot + 1 + 3 * findLSB(spaces);
        int key = atomicOr(rn_errors[at], 0);
        uint kind = uint(key & 3);
        if (kind == RN_NO_CHANGE || key >> 2 != word >> 1 || (how != RN_NO_CHANGE && kind != how))
            continue;
        if (atomicCompSwap(rn_errors[at], key, 0) != key) continue;
        memoryBarrierBuffer();
        double parked =
            packDouble2x32(uvec2(atomicOr(rn_errors[at + 1], 0), atomicOr(rn_errors[at + 2], 0)));
        value = how == RN_NO_CHANGE ? parked : rn_combined(how, value, parked);
        how = kind;
        memoryBarrierBuffer();
        atomicAnd(rn_errors[lot], ~(1 << findLSB(spaces)));
    }
}
