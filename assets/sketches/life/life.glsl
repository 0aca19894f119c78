// A Life-like automaton. Bit n of rule.x is birth with n neighbours, and of rule.y survival.
int alive(int state) {
    return int(state != 0);
}

void update() {
    int neighbours = alive(cells(-1, -1)) + alive(cells(0, -1)) + alive(cells(1, -1)) +
                     alive(cells(-1,  0))                       + alive(cells(1,  0)) +
                     alive(cells(-1,  1)) + alive(cells(0,  1)) + alive(cells(1,  1));
    next.cells = (cells != 0 ? rule.y : rule.x) >> neighbours & 1;
}
