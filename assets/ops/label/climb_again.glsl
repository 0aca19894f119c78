// The same from `ancestor`, since a pass cannot read anywhere in the field that it writes.
void update() {
    int above = ancestor;
    for (int hop = 0; hop < 7 && above >= 0; ++hop) above = ancestor.at(above);
    next.parent = above;
}
