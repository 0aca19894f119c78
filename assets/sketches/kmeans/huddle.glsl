// A poor start on purpose, so that there is a way to go: the first points.
void update() {
    next.centers = points.at(cell);
}
