// The sum over samples of data exp(2 pi i k.x). The exponential is a product of one factor for the
// column and one for the row. So a group computes the factors of a 64x64 tile for 16 samples, then
// multiplies them as matrices: 4 multiply-adds per voxel and sample, and no sine. A thread keeps
// 4x4 voxels. Groups that share a tile each take a slice of the samples.
uniform ivec3 size;
uniform ivec3 origin;
uniform int first_sample;
uniform int slice_samples;

// The column and row factors. Each vec4 holds two complex numbers.
shared vec4 across[16 * 32];
shared vec4 down[16 * 32];

// GLSL promises only 2^-11 for sin and cos, so these are Taylor's series within an eighth of a turn.
vec2 phasor(uint phase) {
    uint quadrant = (phase + 0x20000000u) >> 30;
    float r = float(int(phase - (quadrant << 30))) * (3.14159265 / 2147483648.0);
    float z = r * r;
    vec2 near = vec2(1.0 + z * (-0.5 + z * (1.0 / 24.0 + z * (-1.0 / 720.0 + z / 40320.0))),
                     r + r * z * (-1.0 / 6.0 + z * (1.0 / 120.0 + z * (-1.0 / 5040.0 + z / 362880.0))));
    if ((quadrant & 1u) != 0u) near = vec2(-near.y, near.x);
    return quadrant >= 2u ? -near : near;
}

uvec2 place_of(int row) { return uvec2(ivec2(row % size.y, row / size.y) - origin.yz); }

void add_products(inout vec4 sums, vec4 pair, vec2 factor) {
    sums += pair * factor.x;
    sums += pair.yxwz * vec4(-factor.y, factor.y, -factor.y, factor.y);
}

void run_group(int group, int thread) {
    int rows = size.y * size.z;
    ivec2 tiles = (ivec2(size.x, rows) + 63) / 64;
    int slice = group / (tiles.x * tiles.y);
    ivec2 corner = 64 * ivec2(group % tiles.x, group / tiles.x % tiles.y);

    int slot = thread & 31;
    uint column = uint(corner.x + 2 * slot - origin.x);
    uvec2 upper = place_of(corner.y + 2 * slot);
    uvec2 lower = place_of(corner.y + 2 * slot + 1);
    ivec2 own = ivec2(thread & 15, thread >> 4);
#each R < 4
    vec4 left$R = vec4(0.0), right$R = vec4(0.0);
#end

    int first = first_sample + slice * slice_samples;
    for (int end = min(first + slice_samples, data_size); first < end; first += 16) {
        barrier();
#each HALF < 2
        {
            int held = (thread >> 5) + 8 * $HALF;
            int at = min(first + held, end - 1);
            uvec3 turn = uvec3(steps_at(3 * at), steps_at(3 * at + 1), steps_at(3 * at + 2));
            vec2 value = first + held < end ? data_at(at) : vec2(0.0);
            across[32 * held + slot] = vec4(phasor(turn.x * column), phasor(turn.x * (column + 1u)));
            down[32 * held + slot] = vec4(times(value, phasor(turn.y * upper.x + turn.z * upper.y)),
                                          times(value, phasor(turn.y * lower.x + turn.z * lower.y)));
        }
#end
        barrier();
        for (int at = 0; at < 16 * 32; at += 32) {
            vec4 left = across[at + own.x], right = across[at + 16 + own.x];
            vec4 high = down[at + 2 * own.y], low = down[at + 2 * own.y + 1];
            vec2 factor0 = high.xy, factor1 = high.zw, factor2 = low.xy, factor3 = low.zw;
#each R < 4
            add_products(left$R, left, factor$R);
            add_products(right$R, right, factor$R);
#end
        }
    }

    int x = corner.x + 2 * own.x;
#each R < 4
    if (corner.y + 4 * own.y + $R < rows) {
        int at = (slice * rows + corner.y + 4 * own.y + $R) * size.x + x;
        if (x < size.x) sums_put(at, left$R.xy);
        if (x + 1 < size.x) sums_put(at + 1, left$R.zw);
        if (x + 32 < size.x) sums_put(at + 32, right$R.xy);
        if (x + 33 < size.x) sums_put(at + 33, right$R.zw);
    }
#end
}
