// Points each cell at one that is nearer its root, which flattens the trees.
void update() {
    int above = parent;
    for (int hop = 0; hop < 7 && above >= 0; ++hop) above = parent.at(above);
    next.ancestor = above;
}
