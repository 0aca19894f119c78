// The cells of other ranks that the host has fetched; see passes/remote_cells.hpp. The buffer has a
// flag that a cell was missing, eight zeros from word 4, the slots for requests, and then a hash
// table. A request is a key of four words, whose first is never 0. An entry is a key and a value.
layout(std430) restrict coherent buffer rn_remote_block { uint rn_remote[]; };
// The slots for requests and for entries, each a power of two, and the words of a value.
uniform ivec3 rn_remote_sizes;
uniform uint rn_attempt;

const int RN_REMOTE_ZEROS = 4;
const int RN_REQUESTS = 12;

uint rn_hash_of(uvec4 key, uint hash) {
#each WORD < 4
    hash = (hash ^ key[$WORD]) * 0x9e3779b1u;
    hash ^= hash >> 15;
#end
    hash *= 0x9e3779b1u;
    return hash ^ hash >> 16;
}

// Each attempt hashes anew, so two cells that meet in a slot seldom do so again.
void rn_request(uvec4 key) {
    rn_remote[0] = 1u;
    int slot = RN_REQUESTS + 4 * (int(rn_hash_of(key, rn_attempt)) & rn_remote_sizes.x - 1);
    if (rn_remote[slot] == 0u && atomicCompSwap(rn_remote[slot], 0u, key.x) == 0u) {
#each WORD < 3
        rn_remote[slot + 1 + $WORD] = key[1 + $WORD];
#end
    }
    // What the thread goes on to do follows from a wrong value, and must not be reported.
    rn_has_missed = true;
    rn_cell_counts = false;
}

// Where the buffer has the words of this cell, or zeros if the cell must first be fetched.
int rn_find_remote(int field, ivec3 at) {
    uvec4 key = uvec4(field + 1, at.zyx);
    int slot = int(rn_hash_of(key, 0u));
    int place = 0;
    // llvmpipe 22 loses what a loop's last pass loaded, unless a variable carries it round the loop.
    while (place == 0) {
        int entry = RN_REQUESTS + 4 * rn_remote_sizes.x + (slot++ & rn_remote_sizes.y - 1) * (4 + rn_remote_sizes.z);
        uvec4 found = uvec4(rn_remote[entry], rn_remote[entry + 1], rn_remote[entry + 2], rn_remote[entry + 3]);
        place = found.x == 0u ? RN_REMOTE_ZEROS : found == key ? entry + 4 : 0;
    }
    if (place == RN_REMOTE_ZEROS) rn_request(key);
    return place;
}

// A condition of the user's loops. After a miss they go on a little, and so ask for more cells in
// one attempt.
int rn_turns_after_miss = 0;
bool rn_may_go_on() { return !rn_has_missed || ++rn_turns_after_miss < 64; }
