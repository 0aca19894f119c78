// Raises the water towards the brush's value above sea level or the land, or drains it.
#include "bed.glsl"

void update() {
    float wanted = max(0.0, bed()) + (brush.erases ? -brush.value : brush.value);
    next.surface = max(bed(), mix(top(), wanted, brush.strength));
}
