// Makes cells fire, or holds them down where it erases.
void update() {
    next.voltage = brush.erases ? -80.0 : 20.0;
}
