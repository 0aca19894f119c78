// Which cell is being worked on, and when.

// Arrays stay in registers only if every index is known. Other compilers ignore these pragmas.
#if $INLINES
#pragma optionNV(inline all)
#endif
#if $UNROLLS
#pragma optionNV(unroll all)
#endif

// A loop's counter, chosen from literals; see glsl/rewrites/known_counters.hpp.
#ifdef RN_PLAIN_COUNTERS
#define RN_COUNTER(count, choice) (count)
#else
#define RN_COUNTER(count, choice) (choice)
#endif

#include "../../compute/packed.glsl"
#include "grid.glsl"
#include "../../compute/words.glsl"

const ivec3 rn_grid = ivec3($GRID);
const int rn_radius = $RADIUS;
// A row is one step along the slowest axis. A launch covers a range of rows.
const int rn_row_axis = $RANK - 1;
uniform int rn_first_row;
uniform int rn_rows;

// The step, the runs of this pass so far in it, its runs in a whole step, and its repeat count.
uniform ivec4 rn_clock;

ivec3 rn_cell;
// The cell as the user knows it. Where particles move between ranks, that is not their row.
#if $IDS
ivec3 rn_user_cell = ivec3(0);
#else
#define rn_user_cell rn_cell
#endif
// False for padding, whose work must leave no trace.
bool rn_cell_counts = true;
int rn_step;
int rn_visit;
int rn_repeat;

int rn_cells_in_launch() {
    return rn_rows * ($RANK > 1 ? rn_grid.x : 1) * ($RANK > 2 ? rn_grid.y : 1);
}

ivec3 rn_cell_in_launch(int index) {
    ivec3 at = rn_unflatten(index, rn_grid);
    at[rn_row_axis] += rn_first_row;
    return at;
}

// A compiler's error quotes this name if a read's offset is a vector of the wrong type, and
// in_users_words then explains that.
#if $RANK == 2
ivec3 rn_offset_vector(ivec2 offset) { return ivec3(offset, 0); }
#elif $RANK == 3
ivec3 rn_offset_vector(ivec3 offset) { return offset; }
#endif

// Where a field of arrays stores an item of the cell with this flat index and this x.
int rn_place_of_item(int index, int x, int item, int items) {
    return $RANK == 1 ? index * items + item : (index - x) * items + x + item * rn_grid.x;
}

// A raw compute pass may have threads beyond the grid.
bool rn_in_grid() {
    return all(lessThan(uvec3(rn_cell), uvec3(rn_grid)));
}

// A time is a step, the pass's runs so far in that step, and its repeat_index.
ivec3 rn_time_of(ivec4 clock) { return ivec3(clock.xy, clock.y % clock.w); }

ivec3 rn_time_after(ivec3 time, ivec4 clock) {
    bool step_ends = time.y + 1 == clock.z;
    return ivec3(time.x + int(step_ends), step_ends ? 0 : time.y + 1,
                 time.z + 1 == clock.w ? 0 : time.z + 1);
}

void rn_use_time(ivec3 time) {
    rn_step = time.x;
    rn_visit = time.y;
    rn_repeat = time.z;
}

void rn_start_clock() { rn_use_time(rn_time_of(rn_clock)); }

// These run the user's code on rn_cell. They are defined last, beside the user's own names.
void rn_enter_cell();
void rn_update_cell();
// Only a brush defines this function.
void rn_paint_cell();
// Only a view's color function defines this one.
void rn_color_pixel();
