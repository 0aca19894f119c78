// A group makes a TILE_ROWS x TILE_COLUMNS tile of the product, TILE_DEPTH terms at a time. Each
// thread keeps THREAD_ROWS x THREAD_COLUMNS sums in registers, as 4x4 blocks spread across the
// tile, so that a value read from shared memory feeds many multiplications.
//
// Both factors are staged as quads: four adjacent rows of a, or columns of b, at one k. Every
// shared access is then one vector wide, whatever the transposes. There are two stages: the next
// is fetched while the current one is multiplied, which leaves one barrier per stage. The
// short stage comes first, so that the main loop tests no edge and is one straight run of code.

// NVIDIA's compiler would leave the loop over a stage rolled; other compilers ignore this.
#pragma optionNV(unroll all)
#pragma optionNV(inline all)
#include "matmul_result.glsl"

const int A_QUADS = $TILE_ROWS / 4;
const int B_QUADS = $TILE_COLUMNS / 4;
const int BLOCKS_DOWN = $THREAD_ROWS / 4;
const int BLOCKS_ACROSS = $THREAD_COLUMNS / 4;
const int BLOCKS = BLOCKS_DOWN * BLOCKS_ACROSS;
const int THREADS_DOWN = $TILE_ROWS / $THREAD_ROWS;
const int THREADS_ACROSS = $TILE_COLUMNS / $THREAD_COLUMNS;
const int A_LOADS = A_QUADS * $TILE_DEPTH / $THREADS;
const int B_LOADS = B_QUADS * $TILE_DEPTH / $THREADS;
// A spare quad pads each row. Without it, threads along k would all store to the same banks.
const int A_PITCH = A_QUADS + $A_ALONG_K;
const int B_PITCH = B_QUADS + $B_ALONG_K;

layout(local_size_x = $THREADS) in;

uniform uint a_offset;
uniform uint b_offset;
uniform ivec4 a_stride;
uniform ivec4 b_stride;

#if $A_IN_QUADS
layout(std430) restrict readonly buffer A { number4 a[]; };
number4 read_a(ivec4 at) { return a[at.x]; }
#else
layout(std430) restrict readonly buffer A { number a[]; };
number4 read_a(ivec4 at) { return quad_of(a[at.x], a[at.y], a[at.z], a[at.w]); }
#endif

#if $B_IN_QUADS
layout(std430) restrict readonly buffer B { number4 b[]; };
number4 read_b(ivec4 at) { return b[at.x]; }
#else
layout(std430) restrict readonly buffer B { number b[]; };
number4 read_b(ivec4 at) { return quad_of(b[at.x], b[at.y], b[at.z], b[at.w]); }
#endif

shared number4 a_stages[2 * $TILE_DEPTH * A_PITCH];
shared number4 b_stages[2 * $TILE_DEPTH * B_PITCH];

// The quad (x) and k (y) that a thread's load brings into a stage. Neighboring threads follow the
// factor's contiguous axis.
ivec2 slot_of(int load, int quads, bool along_k) {
    uint thread = gl_LocalInvocationID.x;
    if (along_k) {
        return ivec2(thread / $TILE_DEPTH, thread % $TILE_DEPTH) +
               ivec2(load * ($THREADS / $TILE_DEPTH), 0);
    }
    return ivec2(thread % uint(quads), thread / uint(quads)) + ivec2(0, load * ($THREADS / quads));
}

ivec2 a_slot(int load) { return slot_of(load, A_QUADS, bool($A_ALONG_K)); }
ivec2 b_slot(int load) { return slot_of(load, B_QUADS, bool($B_ALONG_K)); }

// Where a slot's four lines lie in the first stage; `stride` is by batch, line and k. Lines past
// the edge repeat the last ones, and their sums are never stored.
ivec4 locate(ivec2 slot, int first_line, int lines, ivec3 stride, bool in_quads) {
    int line = first_line + 4 * slot.x;
    int start = int(gl_WorkGroupID.z) * stride.x + min(slot.y, extent.w - 1) * stride.z;
    if (in_quads) return ivec4((start + min(line, lines - 4)) >> 2);
    return start + min(line + ivec4(0, 1, 2, 3), lines - 1) * stride.y;
}

ivec4 a_at[A_LOADS];
ivec4 b_at[B_LOADS];
number4 a_fetched[A_LOADS];
number4 b_fetched[B_LOADS];
// The four rows of each block.
number4 sums[4 * BLOCKS];

void fetch_stage(int first_term) {
    int a_advance = first_term * (a_stride.w >> 2 * $A_IN_QUADS);
    int b_advance = first_term * (b_stride.w >> 2 * $B_IN_QUADS);
    for (int load = 0; load < A_LOADS; ++load) a_fetched[load] = read_a(a_at[load] + a_advance);
    for (int load = 0; load < B_LOADS; ++load) b_fetched[load] = read_b(b_at[load] + b_advance);
}

void shorten_stage(int terms) {
    for (int load = 0; load < A_LOADS; ++load) {
        if (a_slot(load).y >= terms) a_fetched[load] = ZERO_QUAD;
    }
    for (int load = 0; load < B_LOADS; ++load) {
        if (b_slot(load).y >= terms) b_fetched[load] = ZERO_QUAD;
    }
}

void share_stage(int stage) {
    for (int load = 0; load < A_LOADS; ++load) {
        ivec2 slot = a_slot(load);
        a_stages[(stage * $TILE_DEPTH + slot.y) * A_PITCH + slot.x] = a_fetched[load];
    }
    for (int load = 0; load < B_LOADS; ++load) {
        ivec2 slot = b_slot(load);
        b_stages[(stage * $TILE_DEPTH + slot.y) * B_PITCH + slot.x] = b_fetched[load];
    }
    barrier();
}

void multiply_stage(int stage, ivec2 seat) {
    int a_first = stage * $TILE_DEPTH * A_PITCH + seat.y;
    int b_first = stage * $TILE_DEPTH * B_PITCH + seat.x;
    for (int k = 0; k < $TILE_DEPTH; ++k) {
        number4 a_quads[BLOCKS_DOWN];
        number4 b_quads[BLOCKS_ACROSS];
        for (int i = 0; i < BLOCKS_DOWN; ++i) {
            a_quads[i] = a_stages[a_first + k * A_PITCH + i * THREADS_DOWN];
        }
        for (int j = 0; j < BLOCKS_ACROSS; ++j) {
            b_quads[j] = b_stages[b_first + k * B_PITCH + j * THREADS_ACROSS];
        }
        for (int row = 0; row < $THREAD_ROWS; ++row) {
            for (int j = 0; j < BLOCKS_ACROSS; ++j) {
                int at = 4 * (row / 4 * BLOCKS_ACROSS + j) + row % 4;
                sums[at] = plus_product(sums[at], ITEM(a_quads[row / 4], row % 4), b_quads[j]);
            }
        }
    }
}

// The thread's first block. Threads fill strips STRIP wide, so that those that run together form
// a patch and read few different quads.
ivec2 seat_in_tile() {
    uint thread = gl_LocalInvocationID.x;
    uint line = thread / $STRIP;
    return ivec2(line / uint(THREADS_DOWN) * $STRIP + thread % $STRIP, line % uint(THREADS_DOWN));
}

void main() {
    ivec3 corner = ivec3(gl_WorkGroupID.zyx) * ivec3(1, $TILE_ROWS, $TILE_COLUMNS);
    for (int load = 0; load < A_LOADS; ++load) {
        a_at[load] =
            int(a_offset) + locate(a_slot(load), corner.y, extent.y, a_stride.xyw, bool($A_IN_QUADS));
    }
    for (int load = 0; load < B_LOADS; ++load) {
        b_at[load] =
            int(b_offset) + locate(b_slot(load), corner.z, extent.z, b_stride.xzw, bool($B_IN_QUADS));
    }
    for (int at = 0; at < 4 * BLOCKS; ++at) sums[at] = ZERO_QUAD;

    ivec2 seat = seat_in_tile();
    int stage = 0;
    int first_terms = (extent.w - 1) % $TILE_DEPTH + 1;
    fetch_stage(0);
    shorten_stage(first_terms);
    share_stage(stage);
    for (int next = first_terms; next <= extent.w; next += $TILE_DEPTH) {
        // The last fetch goes unused, but costs less than a branch around it.
        fetch_stage(next < extent.w ? next : 0);
        multiply_stage(stage, seat);
        stage ^= 1;
        share_stage(stage);
    }

    for (int block = 0; block < BLOCKS; ++block) {
        int row = seat.y + block / BLOCKS_ACROSS * THREADS_DOWN;
        int column = seat.x + block % BLOCKS_ACROSS * THREADS_ACROSS;
        store_block(corner + 4 * ivec3(0, row, column), sums[4 * block], sums[4 * block + 1],
                    sums[4 * block + 2], sums[4 * block + 3]);
    }
}
