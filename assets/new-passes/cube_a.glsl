// Runs for each pixel of a cube's six faces. Put Cube A in a channel, and read it there with
//     texture(iChannel0, direction)
void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 rayOrigin, in vec3 rayDirection) {
    fragColor = vec4(0.5 + 0.5 * rayDirection, 1.0);
}
