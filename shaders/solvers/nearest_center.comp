// A thread measures one point against $WIDTH centers at a time, in registers. The points are stored
// by dimension, so their loads are contiguous, and the centers come through shared memory. It sums
// squared differences, since expanding the square would cancel.
#define real $REAL

const int tile_dimensions = 64;
shared real tile[tile_dimensions * $WIDTH];

uniform int dimensions;
uniform int first_center;
uniform int end_center;

void run_group(int group, int thread) {
    int count = distances_size;
    int point = min(group * threads + thread, count - 1);
#if $CONTINUES
    real min_distance = earlier_distances_at(point);
    uint label = earlier_labels_at(point);
#else
    real min_distance = real(uintBitsToFloat(0x7f800000u));
    uint label = 0u;
#endif
    for (int center = first_center; center < end_center; center += $WIDTH) {
#each C < $WIDTH
        real sum$C = 0.0;
#end
        for (int first = 0; first < dimensions; first += tile_dimensions) {
            int run = min(tile_dimensions, dimensions - first);
            barrier();
            for (int at = thread; at < run * $WIDTH; at += threads) {
                int row = min(center + at % $WIDTH, end_center - 1);
                tile[at] = centers_at(row * dimensions + first + at / $WIDTH);
            }
            barrier();
            real ahead = points_at(first * count + point);
            for (int along = 0; along < run; ++along) {
                real x = ahead;
                ahead = points_at((first + min(along + 1, run - 1)) * count + point);
#each C < $WIDTH
                real gap$C = x - tile[along * $WIDTH + $C];
                sum$C += gap$C * gap$C;
#end
            }
        }
#each C < $WIDTH
        if (sum$C < min_distance && center + $C < end_center) {
            min_distance = sum$C;
            label = uint(center + $C);
        }
#end
    }
    if (group * threads + thread >= count) return;
    distances_put(point, min_distance);
    labels_put(point, label);
}
