void update() { next.roots_so_far = int(parent == cell); }
