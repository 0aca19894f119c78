// A step of Pipe and Menon's iteration: a weight is divided by the weights' density at its sample.
#include "footprint.glsl"

float density = 0.0;
void visit(int cell, float weight) { density += weight * cells_at(cell).x; }

float element(int at) {
    density = 0.0;
    visit_footprint(at);
    return weights_at(at) / density;
}
