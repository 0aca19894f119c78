// Applies a block's row swaps to the columns outside it.
#include "swaps.glsl"

void run_team() {
    swap_rows(true);
#each C < $COLUMNS
    if (member < width && column + $C < columns) target_put(member, column + $C, tops[$C]);
#end
}
