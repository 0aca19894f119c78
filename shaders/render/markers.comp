// `lanes` threads share the rows of one marker, which has smooth edges. A first launch finds the top
// marker of each pixel, and a second stores colors. Both use atomicMax, so the picture is the same in
// any order.
#include "thread.glsl"
#include "cells.glsl"
#include "level.glsl"
#include "colormap.glsl"
#include "marker_layers.glsl"

layout(std430) coherent buffer Layers { uint layers[]; };
uniform bool finds_order;
uniform int lanes;
uniform int width;
uniform ivec2 band_begin;
uniform ivec2 band_end;

// The floats of marker_values.comp.
layout(std430) readonly buffer Colors { uint colors[]; };
layout(std430) readonly buffer Sizes { uint sizes[]; };
layout(std430) readonly buffer Headings { uint headings[]; };
uniform uint colors_offset;
uniform uint sizes_offset;
uniform uint headings_offset;
uniform bool has_colors;
uniform bool has_sizes;
uniform bool has_headings;

// The axes have pixels for each unit of the positions. Pixel centers lie at integers.
uniform real3 center;
uniform vec2 center_pixel;
uniform vec3 right;
uniform vec3 down;
uniform vec3 away;
uniform float base_radius;
uniform float largest_radius;
uniform vec3 plain_color;
uniform uint not_finite_color;
uniform int kind;

const int ball = 1;
// In pixels. A smaller marker fades, since it could miss every pixel.
const float smallest_radius = 0.8;
const vec3 to_lamp = vec3(-0.4, -0.5, 0.77);

// The distance outside a dart of radius 1 that points along x, and has a notch in its tail.
float dart_distance(vec2 at) {
    vec2 folded = vec2(at.x, abs(at.y));
    float side = dot(folded - vec2(1.0, 0.0), normalize(vec2(0.6, 1.8)));
    float tail = dot(folded - vec2(-0.4, 0.0), normalize(vec2(-0.6, -0.4)));
    return max(max(side, tail), length(at) - 1.0);
}

// An integer above 0 that grows with the float.
uint order_of(float nearness) {
    uint bits = floatBitsToUint(nearness);
    return max(1u, bits >> 31 == 0u ? bits | 0x80000000u : ~bits);
}

vec3 color_of(uint index) {
    if (!has_colors) return plain_color;
    uint bits = colors[colors_offset + index];
    if (!finite_floats(uvec4(bits))) return unpackUnorm4x8(not_finite_color).rgb;
    return color_at(level_of(real(uintBitsToFloat(bits))));
}

// The direction in the picture; 0 if it has none there.
vec2 heading_of(uint index) {
    if (!has_headings) return vec2(0);
    uint first = headings_offset + 3u * index;
    vec3 heading = uintBitsToFloat(uvec3(headings[first], headings[first + 1u], headings[first + 2u]));
    vec2 seen = vec2(dot(heading, right), dot(heading, down));
    return length(seen) > 0.0 ? normalize(seen) : vec2(0);
}

void main() {
    uint index = thread_index() / uint(lanes);
    if (index >= window_count) return;
    real x, y, z;
    if (!read_component(index, 0, x) || !read_component(index, 1, y) || !read_component(index, 2, z))
        return;
    vec3 from_center = vec3(real3(x, y, z) - center);
    bool has_depth = $COMPONENTS > 2 && away != vec3(0);
    if (!has_depth) from_center.z = 0.0;
    vec2 place = center_pixel + vec2(dot(from_center, right), dot(from_center, down));

    uint size = has_sizes ? sizes[sizes_offset + index] : floatBitsToUint(1.0);
    float radius = base_radius * (finite_floats(uvec4(size)) ? abs(uintBitsToFloat(size)) : 1.0);
    vec2 heading = heading_of(index);
    // A dart that points nowhere, or is too small to show its shape, is a disc of about its area.
    bool is_dart = heading != vec2(0) && radius >= 2.0;
    if (has_headings && !is_dart) radius *= 0.5;
    if (!(radius > 0.0)) return;
    float opacity = clamp(radius / smallest_radius, 0.4, 1.0);
    radius = clamp(radius, smallest_radius, largest_radius);
    float reach = radius + 0.5;
    if (!all(greaterThan(place + reach, vec2(band_begin))) || !all(lessThan(place - reach, vec2(band_end))))
        return;

    vec3 color = color_of(index);
    // A few pixels cannot show shading, which would only flicker.
    float detail = smoothstep(1.5, 5.0, radius);
    ivec2 low = max(ivec2(ceil(place - reach)), band_begin);
    ivec2 high = min(ivec2(floor(place + reach)), band_end - 1);
    for (int row = low.y + int(thread_index() % uint(lanes)); row <= high.y; row += lanes) {
        for (int column = low.x; column <= high.x; ++column) {
            vec2 apart = (vec2(column, row) - place) / radius;
            vec2 turned = vec2(dot(apart, heading), apart.y * heading.x - apart.x * heading.y);
            float outside = radius * (is_dart ? dart_distance(turned) : length(apart) - 1.0);
            float coverage = opacity * min(0.5 - outside, 1.0);
            if (coverage <= 0.0) continue;
            float bulge = kind == ball ? sqrt(max(0.0, 1.0 - dot(apart, apart))) : 0.0;
            uint order = has_depth ? order_of(bulge * radius - dot(from_center, away))
                                   : window_first + index + 1u;
            uint first = layer_count * uint((row - band_begin.y) * width + column);
            uint top = layers[first + order_layer];
            bool is_solid = coverage >= 1.0;
            if (finds_order && is_solid && order > top) atomicMax(layers[first + order_layer], order);
            if (finds_order || order < top) continue;

            // A dark rim sets a flat marker off from any color beneath it. A dart has a fold.
            float light = kind == ball ? 0.3 + 0.75 * max(0.0, dot(vec3(apart, bulge), to_lamp))
                                       : 1.0 - 0.55 * clamp(outside + 1.2, 0.0, 1.0);
            if (is_dart) light *= 1.0 - 0.22 * clamp(turned.y * radius + 0.5, 0.0, 1.0);
            atomicMax(layers[first + (is_solid ? solid_layer : edge_layer)],
                      packUnorm4x8(vec4(color * mix(1.0, light, detail), coverage)));
        }
    }
}
