// Runs the user's main() once for each cell. The frame has no targets: fragments store their own
// results, so that a field keeps its layout.
#include "raw.glsl"

void rn_discard() {
    rn_report_faults();
    discard;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    // Shadertoy counts rows from the bottom.
    rn_run_thread(ivec3(pixel.x, $SHADERTOY == 1 ? rn_grid.y - 1 - pixel.y : pixel.y, 0));
}
