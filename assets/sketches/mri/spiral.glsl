// The arms are a cycle apart, and the samples crowd towards the middle, as a scanner's do.
void update() {
    float along = (float(cell / arms) + 0.5) * float(arms) / float(samples);
    float radius = 0.5 * float(size) * pow(along, 0.75);
    float angle = 2.0 * pi * fract((radius + float(cell % arms)) / float(arms));
    next.k = radius * vec2(cos(angle), sin(angle));
    next.ones = 1.0;
}
