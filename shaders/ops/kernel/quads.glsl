// Four reals to a texel, as a packed array holds them: a double's two words lie in two layers.
#include "../../compute/packed.glsl"
#include "real.glsl"

#if $DOUBLE
#define QUAD_LAYERS 2

real4 fetch_quad(usampler2DArray texels, int row_shift, int texel) {
    uvec4 low = rn_fetch_texel(texels, row_shift, texel, 0);
    uvec4 high = rn_fetch_texel(texels, row_shift, texel, 1);
    return real4(packDouble2x32(uvec2(low.x, high.x)), packDouble2x32(uvec2(low.y, high.y)),
                 packDouble2x32(uvec2(low.z, high.z)), packDouble2x32(uvec2(low.w, high.w)));
}

uvec4 layer_of(real4 quad, int layer) {
    return uvec4(unpackDouble2x32(quad.x)[layer], unpackDouble2x32(quad.y)[layer],
                 unpackDouble2x32(quad.z)[layer], unpackDouble2x32(quad.w)[layer]);
}

#define WRITE_QUAD(outputs, index, quad) \
    outputs[2 * (index)] = layer_of(quad, 0), outputs[2 * (index) + 1] = layer_of(quad, 1)
#else
#define QUAD_LAYERS 1

real4 fetch_quad(usampler2DArray texels, int row_shift, int texel) {
    return uintBitsToFloat(rn_fetch_texel(texels, row_shift, texel, 0));
}

#define WRITE_QUAD(outputs, index, quad) outputs[index] = floatBitsToUint(quad)
#endif
