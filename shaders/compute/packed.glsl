// Reads packed arrays. A texel holds four neighboring cells, and each 32-bit word of a cell has its
// own layer. Texels fill rows whose length is a power of two.

// The base-2 logarithm of the row length.
int rn_row_shift(usampler2DArray texels) {
    return findMSB(textureSize(texels, 0).x);
}

uvec4 rn_fetch_texel(usampler2DArray texels, int row_shift, int texel, int layer) {
    return texelFetch(texels, ivec3(texel & ((1 << row_shift) - 1), texel >> row_shift, layer), 0);
}

// Picks a component with selects, because indexing a vector at run time may go through memory.
uint rn_pick(uvec4 texel, int lane) {
    uvec2 pair = (lane & 2) == 0 ? texel.xy : texel.zw;
    return (lane & 1) == 0 ? pair.x : pair.y;
}

uint rn_fetch_word(usampler2DArray texels, int row_shift, int cell, int layer) {
    return rn_pick(rn_fetch_texel(texels, row_shift, cell >> 2, layer), cell & 3);
}
