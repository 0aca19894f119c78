// Sphere tracing. A ray steps ahead by the distance to the nearest surface, so it passes none.

// min(a, b), with the crease rounded off over a width of k.
float smoothMin(float a, float b, float k) {
    float overlap = max(k - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * k);
}

// The distance from p to the scene: a ring, and three balls that melt into it.
float scene(vec3 p) {
    float d = length(vec2(length(p.xz) - 0.9, p.y - 0.3)) - 0.22;
    for (int i = 0; i < 3; ++i) {
        float phase = 2.1 * float(i) + 0.7 * iTime;
        vec3 center = vec3(0.6 * cos(phase), 0.85 + 0.45 * sin(2.0 * phase), 0.6 * sin(phase));
        d = smoothMin(d, length(p - center) - 0.36, 0.45);
    }
    return d;
}

// The distance grows fastest straight away from the surface.
vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.002, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

// How far the ray goes before it hits the scene, or `limit` if it does not.
float march(vec3 origin, vec3 ray, float limit) {
    float t = 0.0;
    for (int i = 0; i < 64 && t < limit; ++i) {
        float d = scene(origin + t * ray);
        if (d < 0.002) break;
        t += d;
    }
    return min(t, limit);
}

// From 0 in shadow to 1 in light. A ray that only just misses the scene is in half shadow.
float lightFrom(vec3 p, vec3 sun) {
    float light = 1.0;
    for (float t = 0.05; t < 3.0 && light > 0.01;) {
        float d = scene(p + t * sun);
        light = min(light, 6.0 * d / t);
        t += max(d, 0.06);
    }
    return smoothstep(0.0, 1.0, light);
}

vec3 glaze(vec3 p) {
    return mix(vec3(0.0, 0.35, 0.45), vec3(0.9, 0.15, 0.05), smoothstep(0.3, 1.1, p.y));
}

vec3 checks(vec3 p) {
    return vec3(0.3 + 0.08 * clamp(20.0 * sin(3.0 * p.x) * sin(3.0 * p.z), -1.0, 1.0));
}

vec3 sky(vec3 ray) {
    return mix(vec3(0.9, 0.62, 0.45), vec3(0.1, 0.25, 0.6), sqrt(clamp(1.5 * ray.y, 0.0, 1.0)));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // The camera circles the scene, and looks at its middle.
    float turn = 0.15 * iTime - 6.3 * iMouse.x / iResolution.x;
    vec3 eye = vec3(3.4 * sin(turn), 1.8, 3.4 * cos(turn));
    vec3 ahead = normalize(vec3(0.0, 0.55, 0.0) - eye);
    vec3 right = normalize(cross(ahead, vec3(0.0, 1.0, 0.0)));
    vec2 screen = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec3 ray = normalize(screen.x * right + screen.y * cross(right, ahead) + 2.4 * ahead);

    // The floor is the plane y = 0, which needs no marching.
    float toFloor = -eye.y / min(ray.y, -0.001);
    float limit = min(toFloor, 6.0);
    float t = march(eye, ray, limit);
    bool hitsScene = t < limit;
    t = hitsScene ? t : toFloor;
    vec3 p = eye + t * ray;
    vec3 normal = hitsScene ? normalAt(p) : vec3(0.0, 1.0, 0.0);
    vec3 paint = hitsScene ? glaze(p) : checks(p);

    // Sunlight, skylight where the surface is open to it, and on the scene a gloss.
    vec3 sun = normalize(vec3(0.7, 0.8, 0.3));
    vec3 sunlight = vec3(1.3, 1.1, 0.85) * lightFrom(p + 0.01 * normal, sun);
    float openness = clamp(0.3 + 2.0 * scene(p + 0.35 * normal), 0.0, 1.0);
    vec3 color = paint * (sunlight * max(dot(normal, sun), 0.0) + vec3(0.2, 0.27, 0.4) * openness);
    if (hitsScene) {
        vec3 mirrored = reflect(ray, normal);
        color += sunlight * pow(max(dot(mirrored, sun), 0.0), 40.0);
        float grazing = clamp(1.0 + dot(ray, normal), 0.0, 1.0);
        color = mix(color, sky(mirrored) * openness, 0.4 * pow(grazing, 3.0));
    }

    // Haze hides the far floor. The last step turns linear light into a screen's values.
    color = mix(sky(ray), color, exp(-0.0015 * t * t * t / (1.0 + 0.1 * t)));
    fragColor = vec4(pow(color, vec3(1.0 / 2.2)), 1.0);
}
