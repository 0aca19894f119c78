void update() { next.y = vec4(exp(x), log(x), sin(x), pow(x, -2.5)); }
