// Runs update() on the cells or particles within reach of a stroke.

uniform vec3 rn_stroke_from;
uniform vec3 rn_stroke_to;
uniform float rn_stroke_radius;
uniform vec3 rn_stroke_through;
uniform float rn_stroke_value;
uniform bool rn_stroke_erases;

struct rn_Brush {
    float value;
    bool erases;
    vec3 motion;
    float strength;
};
rn_Brush brush;

// Where the cell or particle lies.
vec3 rn_point;
void rn_find_point();

void rn_paint_cell() {
    rn_enter_cell();
    rn_find_point();
    vec3 motion = rn_stroke_to - rn_stroke_from;
    vec3 apart = rn_point - rn_stroke_from;
    apart -= dot(apart, rn_stroke_through) * rn_stroke_through;
    apart -= clamp(dot(apart, motion) / max(dot(motion, motion), 1e-30), 0.0, 1.0) * motion;
    float reach = dot(apart, apart) / (rn_stroke_radius * rn_stroke_radius);
    brush = rn_Brush(rn_stroke_value, rn_stroke_erases, motion, (1.0 - reach) * (1.0 - reach));
    rn_keep_cell();
    if (reach <= 1.0) rn_update_cell();
}
