// A shelf that rises to a ragged coast, with an island in front.
void update() {
    vec2 at = (vec2(cell) + 0.5) / vec2(grid_size);
    float shore = 0.8 + 0.05 * sin(9.0 * at.y + 1.0) + 0.02 * sin(23.0 * at.y);
    float slope = at.x - shore;
    float shelf = slope < 0.0 ? -150.0 * smoothstep(0.0, 0.6, -slope) + 40.0 * slope : 40.0 * slope + 1500.0 * slope * slope;
    vec2 from_island = (at - vec2(0.52, 0.58)) / vec2(0.07, 0.11);
    next.bathymetry = shelf + 125.0 * exp(-dot(from_island, from_island));
}
