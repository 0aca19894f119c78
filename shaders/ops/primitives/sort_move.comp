// Ranks a tile's items by digit, keeping their order, and moves them. A team of 32 threads ranks a
// run of 512 items, 32 at a time: each sets its bit in its digit's mask, and so learns which others
// have the same digit. Teams are not subgroups; barriers keep them in step.
#include "sort_digit.glsl"

#define rn_acc int
int rn_neutral() { return 0; }
int rn_combine(int a, int b) { return a + b; }
#include "../../compute/block.glsl"

// This holds a mask, then a count, for each team and digit; later, the items in their new order.
shared uint space[tile_size];
const int counts = 8 * 256;
// Added to an item's place in the tile, this gives its place in the result.
shared int displacement[256];

int rank_in_team(int slot, uint bit) {
    atomicXor(space[slot], bit);
    barrier();
    uint peers = space[slot];
    uint before = space[counts + slot];
    barrier();
    // Flipping the bits back commutes with the next round's, so no third barrier is needed.
    if ((peers & (bit - 1u)) == 0u) {
        atomicXor(space[slot], peers);
        space[counts + slot] = before + uint(bitCount(peers));
    }
    return int(before) + bitCount(peers & (bit - 1u));
}

void run_group(int tile, int thread) {
    int team = thread >> 5;
    int first = tile * tile_size + team * 32 * per_thread + (thread & 31);
#each E < 16
    uint item$E = load_item(min(first + 32 * $E, x_size - 1));
    space[thread + $E * threads] = 0u;
#end
    int counted = thread * tiles + tile;
    int start_in_result = counted == 0 ? 0 : ends_at(counted - 1);
    barrier();
    // Padding takes the highest digit, and so stays at the tile's end.
#each E < 16
    int slot$E = 256 * team + (first + 32 * $E < x_size ? int(digit_of(item$E)) : 255);
    int rank$E = rank_in_team(slot$E, 1u << (thread & 31));
#end
    barrier();

    int of_digit = 0;
#each TEAM < 8
    int before$TEAM = of_digit;
    of_digit += int(space[counts + 256 * $TEAM + thread]);
#end
    int start_in_tile = rn_block_scan(thread, of_digit);
#each TEAM < 8
    space[counts + 256 * $TEAM + thread] = uint(start_in_tile + before$TEAM);
#end
    displacement[thread] = start_in_result - start_in_tile;
    barrier();
#each E < 16
    rank$E += int(space[counts + slot$E]);
#end
    barrier();
#each E < 16
    space[rank$E] = item$E;
#end
    barrier();

    int count = min(tile_size, x_size - tile * tile_size);
#if !$INDEXED
    for (int place = thread; place < count; place += threads) {
        uint item = space[place];
        result_put(displacement[digit_of(item)] + place, rn_to_$KEY(uvec4(item)));
    }
#else
    // The indices follow their keys through the same shared memory.
#each E < 16
#if $ORDERED
    int index$E = order_at(min(first + 32 * $E, x_size - 1));
#else
    int index$E = first + 32 * $E;
#endif
#end
#each E < 16
    item$E = space[thread + $E * threads];
    int to$E = displacement[digit_of(item$E)] + thread + $E * threads;
#if $KEEPSKEYS
    if (thread + $E * threads < count) result_put(to$E, item$E);
#endif
#end
    barrier();
#each E < 16
    space[rank$E] = uint(index$E);
#end
    barrier();
#each E < 16
    if (thread + $E * threads < count) new_order_put(to$E, int(space[thread + $E * threads]));
#end
#endif
}
