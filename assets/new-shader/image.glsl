// Runs for each pixel of each frame. fragCoord is in pixels, from the bottom left corner.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // p is 0 in the middle, and its y runs from -1 to 1.
    vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;

    float rings = 0.5 + 0.5 * sin(12.0 * length(p) - 2.0 * iTime);
    vec3 tint = mix(vec3(0.1, 0.5, 0.9), vec3(1.0, 0.5, 0.2), fragCoord.x / iResolution.x);

    fragColor = vec4(tint * (0.4 + 0.6 * rings), 1.0);
}
