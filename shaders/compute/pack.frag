// Fills the texture rows from first_row with the words of a buffer; the padding gets zeros.
layout(std430) readonly buffer Words { uint words[]; };
uniform uint words_offset;
uniform int word_count;
uniform int first_row;
uniform int width;

layout(location = 0) out uvec4 layers[$LAYERS];

uint word_at(int index) {
    return index < word_count ? words[words_offset + uint(index)] : 0u;
}

uvec4 layer(int first) {
    return uvec4(word_at(first), word_at(first + $LAYERS), word_at(first + 2 * $LAYERS),
                 word_at(first + 3 * $LAYERS));
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int first = ((texel.y - first_row) * width + texel.x) * 4 * $LAYERS;
    layers[0] = layer(first);
#if $LAYERS > 1
    layers[1] = layer(first + 1);
#endif
#if $LAYERS > 2
    layers[2] = layer(first + 2);
#endif
#if $LAYERS > 3
    layers[3] = layer(first + 3);
#endif
}
