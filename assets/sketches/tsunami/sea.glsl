// An upheaval of the sea bed leaves a ridge of water along its fault.
#include "bed.glsl"

void update() {
    vec2 from_wave = (vec2(cell) + 0.5 - vec2(wave_x, wave_y) * vec2(grid_size)) /
                     (vec2(0.04, 0.2) * float(width));
    float sea = bed() < 0.0 ? wave_height * exp(-dot(from_wave, from_wave)) : 0.0;
    next.surface = depth.given ? bed() + depth : max(bed(), sea);
}
