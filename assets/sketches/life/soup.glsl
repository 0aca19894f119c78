void update() {
    next.cells = int(random() < density);
}
