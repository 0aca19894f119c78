// Minimises |u - image|^2 / 2 + weight * |grad u| through its dual: u = image + div(flux), where no
// flux is longer than the weight. The method is projected gradient ascent with Nesterov's momentum,
// and is stable for steps of up to 1/8.
void update() { next.trial = image + (ahead.x - ahead(-1, 0).x) + (ahead.y - ahead(0, -1).y); }
