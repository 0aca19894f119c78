void update() {
    next.magnitude = length(image);
}
