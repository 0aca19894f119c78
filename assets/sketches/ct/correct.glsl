// Back-projection without a filter gives pi times the mean over the angles.
void update() {
    next.image = image + relaxation * correction / pi;
    if (nonnegative) next.image = max(next.image, 0.0);
}
