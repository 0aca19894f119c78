// The running state of a reduction, rn_acc, and how two states combine. combiner.hpp fills the slots.
//
// An element is widened to the type WORKING, and rn_start() makes a state of that. At the end,
// rn_end() gives the state's value, which is narrowed to the result's type.
#define RN_COMBINE_$COMBINE
#define RN_WORKING_$WORKING
#define rn_widened(value) $WIDEN
#define rn_narrowed(value) $NARROW

#include "order.glsl"
#if $WIDE
#include "../kernel/int64.glsl"
#endif

#if defined(RN_COMBINE_min) || defined(RN_COMBINE_argmin)
#define RN_WANTS_LOWEST true
#else
#define RN_WANTS_LOWEST false
#endif

// As in NumPy, a NaN wins a min or a max.
bool rn_beats($WORKING a, $WORKING b) {
    return !is_nan(b) && (is_nan(a) || (RN_WANTS_LOWEST ? is_below(a, b) : is_below(b, a)));
}

#if $HASPLACES
// A value and its place in the line, which is -1 while there is no value.
struct rn_acc {
    $WORKING value;
    int place;
};
rn_acc rn_neutral() { return rn_acc($WORKING(0), -1); }

#if defined(RN_COMBINE_user)
$WORKING reduce($WORKING a, $WORKING b);
rn_acc rn_combine(rn_acc a, rn_acc b) {
    if (a.place < 0) return b;
    if (b.place >= 0) a.value = reduce(a.value, b.value);
    return a;
}
$WORKING rn_end(rn_acc state) { return state.value; }
#else
rn_acc rn_combine(rn_acc a, rn_acc b) {
    bool wins = b.place < a.place ? !rn_beats(a.value, b.value) : rn_beats(b.value, a.value);
    if (a.place < 0 || (b.place >= 0 && wins)) return b;
    return a;
}
int rn_end(rn_acc state) { return state.place; }
#endif

#elif $SCALED
// A square or a part of a product may overflow or vanish where the result does not. So, as in Blue's
// algorithm, a value beyond 2^400 is measured in units of 2^600, and one below 2^-400 in units of
// 2^-600. A state is a measure, and the power of 2^600 that is its unit.
#define rn_acc dvec2
double rn_unit(int power) { return rn_from_words(uint(1023 + 600 * power) << 20, 0u); }
rn_acc rn_measured(double value) {
    int exponent = int(unpackDouble2x32(value).y >> 20 & 0x7ffu) - 1023;
    int power = int(exponent > 400) - int(exponent < -400);
    precise double measure = value * rn_unit(-power);
    return rn_acc(measure, power);
}

#if defined(RN_COMBINE_prod)
rn_acc rn_neutral() { return rn_acc(1, 0); }
rn_acc rn_start(double value) { return rn_measured(value); }
rn_acc rn_combine(rn_acc a, rn_acc b) {
    precise double product = a.x * b.x;
    rn_acc state = rn_measured(product);
    return rn_acc(state.x, state.y + a.y + b.y);
}
double rn_end(rn_acc state) {
    // Three units take any measure out of range.
    int power = int(clamp(state.y, -3.0lf, 3.0lf));
    precise double value = state.x;
#each STEP < 3
    value *= rn_unit(abs(power) > $STEP ? sign(power) : 0);
#end
    return value;
}
#else
// The root of a sum of squares.
rn_acc rn_neutral() { return rn_acc(0, -1); }
rn_acc rn_start(double value) {
    rn_acc state = rn_measured(value);
    precise double square = state.x * state.x;
    return rn_acc(square, state.y);
}
rn_acc rn_combine(rn_acc a, rn_acc b) {
    if (a.y == b.y) return rn_acc(a.x + b.x, a.y);
    rn_acc large = a.y > b.y ? a : b;
    rn_acc small = a.y > b.y ? b : a;
    // From two units down, this is too much, but still too little to count.
    precise double converted = (small.x * rn_unit(-1)) * rn_unit(-1);
    return rn_acc(large.x + converted, large.y);
}
double rn_end(rn_acc state) { return rn_root(state.x) * rn_unit(int(state.y)); }
#endif

#else
#define rn_acc $WORKING
rn_acc rn_start(rn_acc value) { return value; }
rn_acc rn_end(rn_acc state) { return state; }

#if defined(RN_COMBINE_sum)
rn_acc rn_neutral() { return rn_acc(0); }
#if $CHECKED
rn_acc rn_combine(rn_acc a, rn_acc b) { return a + still_whole(b); }
#elif defined(RN_WORKING_uvec2)
rn_acc rn_combine(rn_acc a, rn_acc b) { return rn_add(a, b); }
#else
rn_acc rn_combine(rn_acc a, rn_acc b) { return a + b; }
#endif

#elif defined(RN_COMBINE_prod)
// rn_zero hides the constant, on which LLVM 15 crashes in a scan of 64-bit products.
rn_acc rn_neutral() { return rn_acc(uvec2(1, 0) | rn_zero); }
#if defined(RN_WORKING_dvec2)
rn_acc rn_combine(rn_acc a, rn_acc b) { return times(a, b); }
#elif defined(RN_WORKING_uvec2)
rn_acc rn_combine(rn_acc a, rn_acc b) { return rn_multiply(a, b); }
#else
rn_acc rn_combine(rn_acc a, rn_acc b) { return a * b; }
#endif

#else
rn_acc rn_neutral() { return limit_of_$WORKING(RN_WANTS_LOWEST); }
rn_acc rn_combine(rn_acc a, rn_acc b) { return rn_beats(b, a) ? b : a; }
#endif
#endif

// Like rn_combine, for a `next` that has a value, and comes later in its line than all of `state`.
rn_acc rn_append(rn_acc state, rn_acc next) {
#if defined(RN_COMBINE_argmin) || defined(RN_COMBINE_argmax)
    if (state.place < 0 || rn_beats(next.value, state.value)) state = next;
    return state;
#else
    return rn_combine(state, next);
#endif
}
