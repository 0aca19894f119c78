// The names that the user's code sees. The rest of the engine comes before this file, and the
// user's code after it, so neither can hide the other's names.

#each CONSTANT
const $TYPE $NAME = $VALUE;
#end
#each UNIFORM
uniform $TYPE $NAME;
#end
#each FUNCTION
float $NAME() { return $CALL(); }
#end

const $INDEX grid_size = $INDEX(rn_grid);
$INDEX cell;
int step_index;
int repeat_index;

#define RN_NOTHING
#each NEARBY
$TYPE $NAME;
#define $NAME($OFFSETS) rn_near_$NAME(rn_within_radius(rn_whole_numbers($OFFSETS), __LINE__))
#end

#if $WRITES
struct rn_Next {
#each WRITTEN
    $COMPUTED $NAME;
#end
};
precise rn_Next next;
#endif

void rn_reset_globals();
void rn_call_update();

void rn_enter_cell() {
    cell = $INDEX(rn_cell);
    step_index = rn_step;
    repeat_index = rn_repeat;
#if $RANDOM
    rn_draws = 0u;
#endif
#each NEARBY
    $NAME = rn_near_$NAME(ivec3(0));
#end
    rn_reset_globals();
}

#if $UPDATES
void rn_keep_cell() {
#each WRITTEN
    rn_next_$NAME = rn_near_$NAME(ivec3(0));
#end
}

void rn_update_cell() {
#each WRITTEN
    next.$NAME = $WIDEN(rn_near_$NAME(ivec3(0)));
#end
    rn_enter_cell();
    rn_call_update();
#each WRITTEN
    rn_next_$NAME = $NARROW(next.$NAME RN_NOTHING);
#if $DEBUG
    rn_trap_$NAME(rn_next_$NAME, rn_near_$NAME(ivec3(0)));
#endif
#end
#if $DEBUG
    if (rn_in_grid()) rn_report_complaint(0);
#endif
}
#endif

#if $PAIRS
rn_Other other;
int other_index;
#if $NEIGHBORS
vec$DIMENSIONS other_offset;
#endif

$TOTAL rn_call_pair();

$TOTAL rn_pair(rn_Other rn_fields, int rn_index) {
    other = rn_fields;
    other_index = rn_index;
#if $NEIGHBORS
    other_offset = vec$DIMENSIONS(rn_other_offset);
#endif
#if $RANDOM
    rn_partner = uint(rn_index + 1);
#endif
    rn_enter_cell();
    return rn_call_pair();
}
#endif
