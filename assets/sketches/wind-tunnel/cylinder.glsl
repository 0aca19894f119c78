void update() {
    bool inside = distance(vec2(cell) + 0.5, vec2(cylinder_x, cylinder_y)) < 0.5 * diameter;
    next.obstacle = float((cylinder && inside) != dark_is_solid);
}
