// Runs the user's color function for one pixel a thread. This follows the sketch's own names, so every
// name here has Runnel's prefix, and it cannot include the other files of this folder.

layout(std430) writeonly buffer rn_Pixels { uint rn_pixels[]; };
uniform uint rn_pixels_offset;
uniform uint rn_pixel_count;
uniform uint rn_picture_width;
// The launch's first row, and the pixels that the grid covers.
uniform uint rn_picture_row;
uniform ivec2 rn_picture_begin;
uniform ivec2 rn_picture_end;
// In cells: the center of the first of those pixels, and the steps to the next ones.
uniform vec3 rn_picture_corner;
uniform vec3 rn_picture_right;
uniform vec3 rn_picture_down;
uniform uint rn_margin_color;
uniform uint rn_not_finite_color;

layout(std430) readonly buffer rn_Stops { uint rn_stops[]; };
uniform int rn_stop_count;
uniform $SCALAR rn_half_low;
uniform $SCALAR rn_half_span;
uniform bool rn_log_scale;

vec3 rn_point = vec3(0);
uint rn_pixel_word = 0u;

bool rn_is_finite_color(vec3 rn_channels) {
    return all(notEqual(floatBitsToUint(rn_channels) & 0x7f800000u, uvec3(0x7f800000u)));
}

float rn_pixel_size() {
    return length(rn_picture_right);
}

vec3 rn_map_color($SCALAR rn_value) {
    $SCALAR rn_scaled = rn_log_scale ? log2(max(float(rn_value), 1e-37)) : rn_value;
    float rn_level = rn_half_span == 0.0 ? 0.5 : float((0.5 * rn_scaled - rn_half_low) / rn_half_span);
    float rn_stop = clamp(rn_level, 0.0, 1.0) * float(rn_stop_count - 1);
    int rn_lower = clamp(int(rn_stop), 0, rn_stop_count - 2);
    vec3 rn_mapped = mix(unpackUnorm4x8(rn_stops[rn_lower]).rgb,
                         unpackUnorm4x8(rn_stops[rn_lower + 1]).rgb, rn_stop - float(rn_lower));
    return rn_is_finite_color(vec3(rn_value)) ? rn_mapped : unpackUnorm4x8(rn_not_finite_color).rgb;
}

void rn_keep_color(vec3 rn_channels) {
    rn_pixel_word = rn_is_finite_color(rn_channels) ? packUnorm4x8(vec4(rn_channels, 1.0))
                                                    : rn_not_finite_color;
}

#if $DOUBLES
void rn_keep_color(dvec3 rn_channels) { rn_keep_color(vec3(rn_channels)); }
#endif

void rn_color_pixel() {
    uint rn_pixel = rn_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (rn_pixel >= rn_pixel_count) return;
    ivec2 rn_spot = ivec2(rn_pixel % rn_picture_width, rn_picture_row + rn_pixel / rn_picture_width);
    rn_pixel_word = rn_margin_color;
    if (all(greaterThanEqual(rn_spot, rn_picture_begin)) && all(lessThan(rn_spot, rn_picture_end))) {
        vec2 rn_apart = vec2(rn_spot - rn_picture_begin);
        rn_point = rn_picture_corner + rn_apart.x * rn_picture_right + rn_apart.y * rn_picture_down;
        rn_cell = clamp(ivec3(floor(rn_point + 0.5)), ivec3(0), rn_grid - 1);
        rn_update_cell();
    }
    rn_pixels[rn_pixels_offset + rn_pixel] = rn_pixel_word;
}
