// The mouse heaps up food, or with Shift wipes it away.
void update() {
    next.food = brush.erases ? 0.0 : clamp(food + brush.value * brush.strength, 0.0, 4.0);
}
