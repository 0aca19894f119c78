// The median of a small box, which a thread holds in registers and puts through a selection network.
#include "median_box.glsl"

void order(inout Key low, inout Key high) {
    Key least = lesser(low, high);
    high = greater(low, high);
    low = least;
}

x_type element(int index) {
    ivec3 corner = corner_of(index);
#each X < $BOXX
    int x$X = box.x == 1 ? corner.x : inside(corner.x + $X, extent.x);
#end
#each Y < $BOXY
    int y$Y = box.y == 1 ? corner.y : inside(corner.y + $Y, extent.y);
#end
#each Z < $BOXZ
    int z$Z = box.z == 1 ? corner.z : inside(corner.z + $Z, extent.z);
#end
#each CELL
    Key key$N = key_at(x$X, y$Y, z$Z);
#end
#each EXCHANGE
    order(key$LOW, key$HIGH);
#end
    return decode(key$MIDDLE);
}
