// Where a particle lies in the table of a cell list; see Bins.
#include "../../compute/words.glsl"
#include "../codegen/grid.glsl"

uniform ivec3 rn_bins;
uniform dvec3 rn_bin_scales;
uniform $POINT3 rn_periods;
uniform $POINT3 rn_inverse_periods;
#if $DOUBLEPOINTS
uniform double rn_cutoff_squared;
#define RN_IS_FINITE_POINT(point) (rn_is_finite(point.xy) && rn_is_finite(point.z))
#else
uniform float rn_cutoff_squared;
#define RN_IS_FINITE_POINT(point) rn_is_finite(point)
#endif

// False for a particle that has blown up, which then has no neighbours. A million such particles
// in one bin would hang the device. Doubles keep rounding from putting neighbours two bins apart.
bool rn_find_bin($POINT3 position, out ivec3 bin) {
    dvec3 place = floor(dvec3(position) * rn_bin_scales);
    bool found = RN_IS_FINITE_POINT(position) && all(lessThan(abs(place), dvec3(1 << 30)));
    bin = found ? ivec3(place) : ivec3(0);
    bin = ivec3(rn_modulo(bin.x, rn_bins.x), rn_modulo(bin.y, rn_bins.y),
                rn_modulo(bin.z, rn_bins.z));
    return found;
}
