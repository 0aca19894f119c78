// The Householder reflector H = I - tau v v^H, for which H^H x is beta times the first unit vector.
// beta is real. v starts with 1, and its other entries are those of x times `scale`.
struct Reflector {
    dvec2 tau;
    dvec2 scale;
    double beta;
};

// `head` is x's first entry, and `tail` the sum of the squares of the others. A tail near underflow
// counts as 0, so the matrix, or else x, must have been scaled to about 1.
Reflector reflector_of(dvec2 head, double tail) {
    if (tail + head.y * head.y <= 1e-280lf) return Reflector(dvec2(0), dvec2(0), head.x);
    double norm = rn_root(dot(head, head) + tail);
    double beta = head.x < 0.0lf ? norm : -norm;
    dvec2 gap = dvec2(head.x - beta, head.y);
    dvec2 tau = -dvec2(rn_quotient(gap.x, beta), $COMPLEX == 1 ? rn_quotient(gap.y, beta) : 0.0lf);
    dvec2 scale = $COMPLEX == 1 ? conjugate(gap) * reciprocal(dot(gap, gap))
                                : dvec2(reciprocal(gap.x), 0);
    return Reflector(tau, scale, beta);
}
