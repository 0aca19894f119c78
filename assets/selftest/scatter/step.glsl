// The masses are small whole numbers, so their sums are exact in any order.
void update() {
    ivec2 target = ivec2(place % 37, place / 37);
    count.add(target, 1);
    mass.add(target, float(cell % 7));
}
