void update() {
    next.obstacle = float(brush.erases == dark_is_solid);
}
