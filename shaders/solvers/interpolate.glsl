// The adjoint of spread.comp: a sample is the weighted sum of its cells.
#include "footprint.glsl"

vec2 value;
void visit(int cell, float weight) { value += weight * cells_at(cell); }

vec2 element(int at) {
    value = vec2(0);
    visit_footprint(at);
    return value;
}
