// Each microbe takes its share of what is left in the cell, and the food grows back logistically.
// A trace of it always survives.
void update() {
    float left = food * pow(1.0 - appetite, float(mouths));
    next.food = left + regrowth * (left + 0.01) * (1.0 - left);
    next.mouths = 0u;
}
