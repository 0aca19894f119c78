// The names that a user's map() or scatter() sees. Its code comes after this file. In a
// kernel of doubles, every TYPE and COMPUTED is made of doubles, whatever the arrays store.

int index;
// Always 2. It is a uniform so that the compiler cannot unroll the loop in rn_check_loops.
uniform int rn_two;

#each VALUE
uniform $TYPE $NAME;
#end
#each STREAM
$TYPE $NAME;
#end
#each GATHERED
#define $NAME_size $ALIAS_size
$TYPE $NAME(int at) {
    if (uint(at) < uint($ALIAS_size)) return $TYPE($ALIAS_at(at));
    raise_alarm();
    return $TYPE(0);
}
#end

void rn_enter(int at) {
    index = at;
#each STREAM
    $NAME = $TYPE($ALIAS_at(at));
#end
}

// Detects llvmpipe's loop cap: once it is reached, every later loop runs just once.
void rn_check_loops() {
    int passes = 0;
    for (int pass = 0; pass < rn_two; ++pass) passes = 2 * passes + 1;
    if (passes != 3) raise_alarm();
}

#if $SCATTERS
uniform int rn_count;

bool rn_lands(int at) {
    if (uint(at) >= uint(rn_target_size)) raise_alarm();
    return uint(at) < uint(rn_target_size);
}
void put(int at, $COMPUTED value) {
    if (rn_lands(at)) rn_target_put(at, rn_target_type(value));
}
#if $WHOLE
void add(int at, rn_target_type value) {
    if (!rn_lands(at)) return;
    rn_target_type before = rn_target_add(at, value);
#if $CHECKSADD
    rn_target_type after = rn_target_type(uint(before) + uint(value));
    if ((after < before) != (value < rn_target_type(0))) raise_alarm();
#endif
}
#endif

void scatter();

void run_group(int group, int thread) {
    if (group * threads + thread >= rn_count) return;
    rn_enter(group * threads + thread);
    scatter();
    rn_check_loops();
}
#else
$COMPUTED map();

$RESULT element(int at) {
    rn_enter(at);
    $RESULT value = $RESULT(map());
    rn_check_loops();
    return value;
}
#endif
