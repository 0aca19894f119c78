// A buffer holds four floats a pixel, and keeps them from one frame to the next. Put it in a
// channel of any pass, this one too, and read it there with
//     texelFetch(iChannel0, ivec2(fragCoord), 0)
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(fragCoord / iResolution.xy, 0.5, 1.0);
}
