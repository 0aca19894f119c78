// Lays what markers.comp left over a band of the picture.
#include "thread.glsl"
#include "marker_layers.glsl"

layout(std430) readonly buffer Layers { uint layers[]; };
layout(std430) buffer Pixels { uint pixels[]; };
uniform uint pixels_offset;
uniform uint pixel_count;

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    uint solid = layers[layer_count * pixel + solid_layer];
    vec4 edge = unpackUnorm4x8(layers[layer_count * pixel + edge_layer]);
    vec3 beneath = unpackUnorm4x8(solid != 0u ? solid : pixels[pixels_offset + pixel]).rgb;
    pixels[pixels_offset + pixel] = packUnorm4x8(vec4(mix(beneath, edge.rgb, edge.a), 1.0));
}
