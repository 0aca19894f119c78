// Three lopsided blobs, sized by the radius. With the default growth curve, each becomes a glider.
float blob(vec2 middle, vec2 heading) {
    vec2 at = (vec2(cell) - middle * vec2(grid_size)) / radius;
    vec2 from_head = (at - 0.27 * heading) / 0.32;
    float body = (0.2 + 0.1 * dot(at, heading)) * clamp((1.0 - length(at)) / 0.15, 0.0, 1.0);
    return body + 0.85 * exp(-dot(from_head, from_head));
}

void update() {
    vec2 heading = normalize(vec2(2, 1));
    float sum = blob(vec2(0.2, 0.25), heading) + blob(vec2(0.72, 0.3), heading) +
                blob(vec2(0.45, 0.75), heading);
    next.life = min(sum, 1.0);
}
