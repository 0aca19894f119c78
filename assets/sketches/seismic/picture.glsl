// The pressure in red and blue, over rock that is darker where it is faster.
void update() {
    vec3 rock = mix(vec3(0.93, 0.95, 0.96), vec3(0.55, 0.5, 0.42), smoothstep(1000.0, 5000.0, velocity));
    vec3 ink = pressure > 0.0 ? vec3(0.15, 1.0, 1.0) : vec3(1.0, 0.65, 0.15);
    next.picture = rock * exp(-log(1.0 + 250.0 * abs(pressure)) * ink);
}
