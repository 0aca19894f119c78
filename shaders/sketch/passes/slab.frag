// One cell of a launch per fragment. The frame has no targets: fragments store into the buffers.
#include "../codegen/neighbors.glsl"
#include "results.glsl"

uniform int rn_frame_width;

void main() {
    int index = int(gl_FragCoord.y) * rn_frame_width + int(gl_FragCoord.x);
    if (index >= rn_cells_in_launch()) return;
    rn_start_clock();
    rn_cell = rn_cell_in_launch(index);
    $WORK();
    rn_keep_slot_0();
    rn_put_results(index, rn_cell.x);
    rn_report_faults();
}
