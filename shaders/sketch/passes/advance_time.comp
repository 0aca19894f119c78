// Ends an adaptive step: adds dt to t, with a thread for each member.
#include "../../compute/words.glsl"
#include "../codegen/numbers.glsl"

layout(local_size_x = 1) in;
uniform int rn_time_slot;
uniform int rn_dt_slot;
uniform int rn_step;

void main() {
    double dt = rn_double_number(rn_dt_slot);
    if (rn_is_finite(dt) && dt >= 0.0lf) {
        rn_fill_slot(rn_time_slot, rn_double_number(rn_time_slot) + dt);
    } else if (rn_claim_error()) {
        // The layout is that of BadStep in number_kernels.cpp.
        rn_errors[1] = int(unpackDouble2x32(dt).x);
        rn_errors[2] = int(unpackDouble2x32(dt).y);
        rn_errors[3] = rn_step;
        rn_errors[4] = rn_member();
    }
}
