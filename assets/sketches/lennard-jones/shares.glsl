float potential_at(float distance_squared) {
    float r6 = 1.0 / (distance_squared * distance_squared * distance_squared);
    return 4.0 * r6 * (r6 - 1.0);
}

vec3 pair() {
    float squared = dot(other_offset, other_offset);
    float r6 = 1.0 / (squared * squared * squared);
    return vec3(potential_at(squared), r6 * (48.0 * r6 - 24.0),
                potential_at(squared) - potential_at(cutoff * cutoff));
}

// Both atoms count each pair.
void update(vec3 total) {
    next.shares = 0.5 * total;
}
