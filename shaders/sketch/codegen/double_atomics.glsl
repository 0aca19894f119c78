// The buffers of scattered fields of doubles, in the best of three forms that the driver has.
// rn_change_NAME adds to the double that starts at `word`, or keeps its min or max.
// It returns the value before, and sets `result` to the value after.

#each SCATTERED
#each ONCE < $DOUBLE
#include "parking.glsl"

#if defined(RN_DOUBLE_ATOMICS) && !$COMPARED
layout(std430) restrict coherent buffer rn_scatter_$NAME_block { double rn_scatter_$NAME[]; };
double rn_peek_$NAME(int word) { return rn_scatter_$NAME[word >> 1]; }
void rn_poke_$NAME(int word, double value) { rn_scatter_$NAME[word >> 1] = value; }

double rn_change_$NAME(int word, uint how, double value, out double result) {
    double before = atomicAdd(rn_scatter_$NAME[word >> 1], value);
    result = before + value;
    return before;
}
#elif defined(RN_INT64_ATOMICS)
layout(std430) restrict coherent buffer rn_scatter_$NAME_block { int64_t rn_scatter_$NAME[]; };
double rn_peek_$NAME(int word) { return int64BitsToDouble(rn_scatter_$NAME[word >> 1]); }
void rn_poke_$NAME(int word, double value) { rn_scatter_$NAME[word >> 1] = doubleBitsToInt64(value); }

// A value that changes nothing takes no atomic, which spares most of those of a min or max.
double rn_change_$NAME(int word, uint how, double value, out double result) {
    int64_t found = rn_scatter_$NAME[word >> 1];
    int64_t expected;
    do {
        expected = found;
        result = rn_combined(how, int64BitsToDouble(expected), value);
        int64_t wanted = doubleBitsToInt64(result);
        if (wanted != expected) found = atomicCompSwap(rn_scatter_$NAME[word >> 1], expected, wanted);
    } while (found != expected);
    return int64BitsToDouble(found);
}
#else
// With only 32-bit atomics, a thread locks the double by putting RN_LOCKED in its high word. One
// that keeps finding it locked parks its value and goes on, since the holder may be a host thread
// that has lost its core, and waiting would use up llvmpipe's loop passes. Whoever unlocks a double
// then applies what is parked for it.
layout(std430) restrict coherent buffer rn_scatter_$NAME_block { uint rn_scatter_$NAME[]; };
double rn_peek_$NAME(int word) {
    return packDouble2x32(uvec2(rn_scatter_$NAME[word], rn_scatter_$NAME[word + 1]));
}

// Every lane runs the atomic that unlocks, so none can wait for a lane that is masked out.
bool rn_try_change_$NAME(int word, uint how, double value, out double before, out double after) {
    uvec2 words = uvec2(0, atomicExchange(rn_scatter_$NAME[word + 1], RN_LOCKED));
    bool holds = words.y != RN_LOCKED;
    memoryBarrierBuffer();
    if (holds) words.x = atomicOr(rn_scatter_$NAME[word], 0u);
    before = packDouble2x32(words);
    after = rn_combined(how, before, value);
    words = unpackDouble2x32(after);
    if (words.y == RN_LOCKED) words.y |= RN_QUIET_NAN_BIT;
    if (holds) atomicExchange(rn_scatter_$NAME[word], words.x);
    memoryBarrierBuffer();
    atomicCompSwap(rn_scatter_$NAME[word + 1], RN_LOCKED, holds ? words.y : RN_LOCKED);
    memoryBarrierBuffer();
    return holds;
}

// Plain stores of the two words could leave half of one thread's value with half of another's.
// One try is enough: any of the threads that set a cell may win, and the lock's holder does.
void rn_poke_$NAME(int word, double value) {
    double before, after;
    rn_try_change_$NAME(word, RN_CHANGE_set, value, before, after);
}

double rn_change_$NAME(int word, uint how, double value, out double result) {
    const bool can_park = $SCATTER < RN_PARKING_FIELDS;
    int lot = rn_parking_lot($SCATTER % RN_PARKING_FIELDS, word);
    double first_before = 0.0lf;
    result = value;
    bool is_first = true;
    for (int failures = 0; how != RN_NO_CHANGE;) {
        double before, after;
        if (rn_try_change_$NAME(word, how, value, before, after)) {
            first_before = is_first ? before : first_before;
            result = is_first ? after : result;
            is_first = false;
            how = RN_NO_CHANGE;
        } else {
            ++failures;
        }
        // Code that uses the value before must wait for it.
        bool parks = how != RN_NO_CHANGE && can_park && failures >= RN_PATIENCE &&
                     !(is_first && $RESULTUSED == 1);
        if (can_park && (how == RN_NO_CHANGE || parks)) rn_take_parked(lot, word, how, value);
        if (parks && rn_park(lot, word, how, value)) {
            how = RN_NO_CHANGE;
            // The holder may have looked for parked values just before this one came.
            if (atomicOr(rn_scatter_$NAME[word + 1], 0u) != RN_LOCKED)
                rn_take_parked(lot, word, how, value);
        }
    }
    return first_before;
}
#endif
#end
#end
