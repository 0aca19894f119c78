// Berenger's perfectly matched layer, whose loss grows as the cube of the depth.

// Moves two values a step on by `change`, less what the layers absorb: of the first along x, and
// of the second along y. Each lies `stagger` past the cell along its axis.
vec2 absorbing(vec2 value, vec2 change, float stagger) {
    ivec2 to_edge = min(cell, grid_size - 1 - cell);
    if (min(to_edge.x, to_edge.y) >= pml) return value + change;
    vec2 place = vec2(cell) + stagger;
    vec2 depth = max(1.0 - min(place, vec2(grid_size) - place) / float(max(pml, 1)), 0.0);
    vec2 loss = 1.2 * courant * depth * depth * depth;
    return ((1.0 - loss) * value + change) / (1.0 + loss);
}
