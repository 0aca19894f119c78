void update() {
    next.spin = start == start_up || random() < 0.5 ? 1 : -1;
}
