// The wave equation, by the leapfrog scheme. It is stable while STIFFNESS is below 0.5.
// iChannel0 is this buffer's own last frame, with the height in x and its speed in y.
const float STIFFNESS = 0.45;
const float DAMPING = 0.996;
const int FRAMES_PER_DROP = 43;

// A dent with a raised rim. The two have equal volumes, so the water's level stays the same.
float splash(vec2 offset) {
    float r2 = dot(offset, offset) / 30.0;
    return (r2 - 1.0) * exp(-r2);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 last = texelFetch(iChannel0, ivec2(fragCoord), 0).xy;
    float around = dot(neighbors(iChannel0, fragCoord), vec4(1.0));

    // Each pixel is pulled towards its neighbours' height.
    float speed = DAMPING * (last.y + STIFFNESS * (around - 4.0 * last.x));
    float height = 0.999 * last.x + speed;

    // A drop falls somewhere, and bobs for a while.
    vec2 drop = (0.1 + 0.8 * random3(iFrame / FRAMES_PER_DROP).xy) * iResolution.xy;
    float age = float(iFrame % FRAMES_PER_DROP);
    height += cos(0.22 * age) * exp(-age / 40.0) * splash(fragCoord - drop);

    // iMouse.z is above 0 while the button is held.
    if (iMouse.z > 0.0) height += cos(0.22 * float(iFrame)) * splash(fragCoord - iMouse.xy);

    fragColor = vec4(height, speed, 0.0, 1.0);
}
