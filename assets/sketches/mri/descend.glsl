void update() {
    if (curvature > 1e-30) next.image = image + slope / curvature * direction;
}
