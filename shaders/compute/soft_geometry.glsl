// GLSL's longer functions of doubles, written out so that they can be emulated in turn; see
// soft_double.glsl. Users' passes have their own forms of those that divide or take a root.

dvec3 rn_plain_cross(dvec3 a, dvec3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

#define RN_PLAIN_VECTOR(type)                                                                     \
    type rn_plain_reflect(type ray, type normal) { return ray - 2.0lf * dot(normal, ray) * normal; } \
    type rn_plain_faceforward(type normal, type ray, type side) {                                 \
        return dot(side, ray) < 0.0lf ? normal : -normal;                                         \
    }                                                                                             \
    type rn_plain_modf(type x, out type whole) { whole = trunc(x); return x - whole; }
RN_PLAIN_VECTOR(double)
RN_PLAIN_VECTOR(dvec2)
RN_PLAIN_VECTOR(dvec3)
RN_PLAIN_VECTOR(dvec4)

double rn_plain_determinant(dmat2 m) { return m[0].x * m[1].y - m[1].x * m[0].y; }
double rn_plain_determinant(dmat3 m) { return dot(m[0], rn_plain_cross(m[1], m[2])); }
double rn_plain_determinant(dmat4 m) {
    return dot(rn_plain_cross(m[0].xyz, m[1].xyz), m[2].xyz * m[3].w - m[3].xyz * m[2].w) +
           dot(rn_plain_cross(m[2].xyz, m[3].xyz), m[0].xyz * m[1].w - m[1].xyz * m[0].w);
}

dmat2 rn_plain_inverse(dmat2 m) {
    return dmat2(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0lf / rn_plain_determinant(m));
}
dmat3 rn_plain_inverse(dmat3 m) {
    dmat3 rows = dmat3(rn_plain_cross(m[1], m[2]), rn_plain_cross(m[2], m[0]), rn_plain_cross(m[0], m[1]));
    return transpose(rows) * (1.0lf / dot(m[0], rows[0]));
}
// The rows of the adjugate are built from the 2 by 2 minors of the first two columns, and of the last.
dmat4 rn_plain_inverse(dmat4 m) {
    dvec3 s = rn_plain_cross(m[0].xyz, m[1].xyz), u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    dvec3 t = rn_plain_cross(m[2].xyz, m[3].xyz), v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    dmat4 rows = dmat4(rn_plain_cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t),
                       rn_plain_cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t),
                       rn_plain_cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s),
                       rn_plain_cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s));
    return transpose(rows) * (1.0lf / dot(rows[0], m[0]));
}
