// A group transposes one square tile in shared memory, so that both its reads and its writes run
// along rows. The spare column avoids bank conflicts.
#include "transpose_arrays.glsl"

layout(local_size_x = $TILE, local_size_y = 8) in;

shared $ELEMENT tile[$TILE][$TILE + 1];

void main() {
    ivec3 corner = ivec3(gl_WorkGroupID.zyx) * ivec3(1, $TILE, $TILE);
    int x = int(gl_LocalInvocationID.x);
    for (int band = 0; band < $TILE; band += 8) {
        int y = band + int(gl_LocalInvocationID.y);
        tile[y][x] = load(min(corner + ivec3(0, y, x), extent.xyz - 1));
    }
    barrier();
    for (int band = 0; band < $TILE; band += 8) {
        int y = band + int(gl_LocalInvocationID.y);
        ivec3 place = corner + ivec3(0, x, y);
        if (inside(place)) store(place, tile[x][y]);
    }
}
