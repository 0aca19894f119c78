// Draws the kernel's element() for the four indices of each texel.

uniform int rn_width;
uniform int result_size;
layout(location = 0) out uvec4 rn_layers[$RESULTWORDS];

$RESULT element(int index);

void main() {
    int first = 4 * (int(gl_FragCoord.y) * rn_width + int(gl_FragCoord.x));
#each LANE < 4
    uvec4 words$LANE = rn_words(element(min(first + $LANE, result_size - 1)));
#end
#each WORD < $RESULTWORDS
    rn_layers[$WORD] = uvec4(words0[$WORD], words1[$WORD], words2[$WORD], words3[$WORD]);
#end
}
