// The dish starts full.
void update() { next.food = 1.0; }
