// Each value comes from where the flow had it a step ago, by cubic interpolation. Places are in
// cells, with the centres at whole numbers.

vec2 cells_moved(vec2 at) {
    at = clamp(at, 0.0, float(size - 1));
    vec2 flow = vec2(velocity.sample(at + vec2(0.5, 0.0)).x, velocity.sample(at + vec2(0.0, 0.5)).y);
    return dt * float(size) * flow;
}

// Past a wall, the velocity through it is mirrored with the other sign.
float carried_at(ivec2 at, int part) {
    if (part == 2) return carried.at(at).z;
    int face = part == 0 ? at.x : at.y;
    at += (size - abs(size - abs(face)) - face) * ivec2(part == 0, part == 1);
    return float(sign(face) * sign(size - face)) * carried.at(at)[part];
}

// Catmull-Rom. It is held between the middle values for dye, which must not overshoot.
float blend(vec4 v, float t, int part) {
    float cubic = v.y + 0.5 * t * (v.z - v.x + t * (dot(v, vec4(2, -5, 4, -1)) + t * dot(v, vec4(-1, 3, -3, 1))));
    return part == 2 ? clamp(cubic, min(v.y, v.z), max(v.y, v.z)) : cubic;
}

float along_row(ivec2 at, float t, int part) {
    return blend(vec4(carried_at(at - ivec2(1, 0), part), carried_at(at, part),
                      carried_at(at + ivec2(1, 0), part), carried_at(at + ivec2(2, 0), part)), t, part);
}

// `stagger` is where in its cell this part lives.
float advected(int part, vec2 stagger) {
    vec2 here = vec2(cell) + stagger;
    vec2 halfway = here - 0.5 * cells_moved(here);
    vec2 from = clamp(here - cells_moved(halfway), -0.5, float(size) - 0.5) - stagger;
    ivec2 at = ivec2(floor(from));
    vec2 t = from - vec2(at);
    return blend(vec4(along_row(at - ivec2(0, 1), t.x, part), along_row(at, t.x, part),
                      along_row(at + ivec2(0, 1), t.x, part), along_row(at + ivec2(0, 2), t.x, part)), t.y, part);
}

void update() {
    next.moved = vec3(cell.x > 0 ? advected(0, vec2(-0.5, 0.0)) : 0.0,
                      cell.y > 0 ? advected(1, vec2(0.0, -0.5)) : 0.0, advected(2, vec2(0.0)));
}
