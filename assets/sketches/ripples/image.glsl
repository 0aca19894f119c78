// Looks down through the water of Buffer A at the tiles of a pool.

vec3 tiles(vec2 pixel) {
    vec2 p = pixel / 30.0;
    vec3 luck = random3(int(floor(p.x)) + 1000 * int(floor(p.y)));
    vec3 glaze = mix(vec3(0.02, 0.36, 0.6), vec3(0.1, 0.62, 0.7), luck.x);
    vec2 fromEdge = 0.5 - abs(fract(p) - 0.5);
    return mix(vec3(0.55, 0.78, 0.82), glaze, smoothstep(0.01, 0.06, min(fromEdge.x, fromEdge.y)));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 around = neighbors(iChannel0, fragCoord);
    vec2 slope = 0.5 * (around.xz - around.yw);
    float crest = 4.0 * heightAt(iChannel0, fragCoord) - dot(around, vec4(1.0));

    // A slope bends the view, and a crest gathers light as a lens does.
    vec3 color = tiles(fragCoord + 24.0 * slope) * (1.0 + clamp(5.0 * crest, -0.4, 0.8));

    // The sun glints where the surface mirrors it.
    vec3 normal = normalize(vec3(-2.0 * slope, 1.0));
    color += pow(max(dot(normal, normalize(vec3(-0.25, 0.3, 1.0))), 0.0), 90.0);

    fragColor = vec4(color, 1.0);
}
