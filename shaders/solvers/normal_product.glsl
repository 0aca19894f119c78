// (F^H F + lambda W^H W) image. Q is centered in its grid, so the convolution lies in the far corner.
#include "voxels.glsl"

uniform float lambda;
uniform bool of_gradient;

vec2 element(int index) {
    ivec3 place = place_in(size, index);
    vec2 here = image_at(index);
    vec2 differences = vec2(0.0);
#each AXIS < 3
    {
        ivec3 along = ivec3(equal(ivec3(0, 1, 2), ivec3($AXIS)));
        differences += here - image_at(index_in(size, max(place - along, 0)));
        differences += here - image_at(index_in(size, min(place + along, size - 1)));
    }
#end
    return convolved_at(index_in(grid, place + grid - size)) + lambda * (of_gradient ? differences : here);
}
