void update() { next.denoised = image + (flux.x - flux(-1, 0).x) + (flux.y - flux(0, -1).y); }
