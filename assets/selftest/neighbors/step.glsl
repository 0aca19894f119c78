// The force falls to 0 at the cutoff, so it does not matter how a pair just there is rounded.
vec3 pair() { return (1.0 - dot(other_offset, other_offset)) * other_offset; }

void update(vec3 total) { next.pull = total; }
