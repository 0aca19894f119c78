// The names that the user's code sees. The rest of the engine comes before this file, and the
// user's code after it, so neither can hide the other's names.

#each CONSTANT
const $TYPE $NAME = $VALUE;
#end
#each UNIFORM
uniform $TYPE $NAME;
#end
#each LOOKUP
$TYPE $NAME = $VALUE;
#end
#each TIME
precise $TYPE t;
#end
#each FUNCTION
float $NAME() { return $CALL(); }
#end

const $INDEX grid_size = $INDEX(rn_grid);
$INDEX cell;
int step_index;
int repeat_index;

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

// A fused kernel has the code of several passes, whose own names are told apart by a prefix.
#each PART
void $RENAMEDrn_reset_globals();
void $RENAMEDrn_call_update();

void $RENAMEDrn_enter_cell() {
#if $IDS
    rn_user_cell.x = rn_near_rn_ids(ivec3(0));
#endif
#if $CHECKS
    rn_begin_checks();
#endif
    cell = $INDEX(rn_user_cell);
    step_index = rn_step;
    repeat_index = rn_repeat;
#each TIME
    t = rn_time_origin + $TYPE(rn_step - rn_origin_step) * rn_time_step;
#end
#if $RANDOM
    rn_stream = $STREAMu;
    rn_draws = 0u;
#endif
#each NEARBY_$NUMBER
    $NAME = rn_near_$NAME(ivec3(0));
#end
    $RENAMEDrn_reset_globals();
}

#if $UPDATES
void $RENAMEDrn_update_cell() {
#if $LIVE && $RAW
    // Every thread must reach the code's barriers, so the dead run too, and leave no trace.
    rn_cell_counts = rn_is_alive();
#elif $LIVE
    if (!rn_is_alive()) {
        rn_clear_row();
#if $TURNOVER
        rn_close_entries(false);
#endif
        return;
    }
#endif
#if $TURNOVER
    rn_open_entries();
#endif
#each KEPT_$NUMBER
    next.$NAME = $WIDEN(rn_near_$NAME(ivec3(0)));
#end
    $RENAMEDrn_enter_cell();
    $RENAMEDrn_call_update();
#each WRITTEN_$NUMBER
    rn_next_$NAME = $NARROW(next.$NAME RN_NOTHING);
#if $DEBUG
    rn_trap_$NAME(rn_next_$NAME, rn_near_$NAME(ivec3(0)));
#endif
#end
#if $LIVE && $RAW
    if (!rn_is_alive()) rn_clear_row();
#endif
#if $TURNOVER
    rn_close_entries(true);
#endif
#if $DEBUG
    if (rn_in_grid()) rn_report_complaint(0);
#endif
}
#endif
#end

// For the cells that a brush misses.
void rn_keep_cell() {
#each KEPT_0
    rn_next_$NAME = rn_near_$NAME(ivec3(0));
#end
}

#if $PAIRS
rn_Other other;
int other_index;
#if $NEIGHBORS
$POINT$DIMENSIONS other_offset;
#endif

$TOTAL rn_call_pair();

$TOTAL rn_pair(rn_Other rn_fields, int rn_index) {
    other = rn_fields;
    other_index = rn_index;
#if $NEIGHBORS
    other_offset = $POINT$DIMENSIONS(rn_other_offset);
#endif
#if $RANDOM
    rn_partner = uint(rn_index + 1);
#endif
    rn_enter_cell();
    return rn_call_pair();
}
#endif
