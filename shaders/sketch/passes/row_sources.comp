// Says where each row of a population comes from after a pass's births and deaths: the survivors
// in their old order, then the children by parent. A source is an old row, the capacity plus the
// number of a record in the ledger, or -1 for a row that is left empty. Thread i places old row i
// and record i.
#include "../../compute/errors.glsl"
#include "../../compute/linear.glsl"

layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer ledger_block { int ledger[]; };
// The running sums of the ledger's tallies.
layout(std430) restrict readonly buffer sums_block { int sums[]; };
layout(std430) restrict readonly buffer old_count_block { int old_count[]; };
layout(std430) restrict writeonly buffer new_count_block { int new_count[]; };
layout(std430) restrict writeonly buffer sources_block { int sources[]; };

uniform int capacity;
// 0 if the pass kills nothing.
uniform int first_birth_tally;
uniform int tallies;
uniform int record_words;
uniform int step_index;
uniform int member;

void main() {
    int row = int(rn_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
    bool kills = first_birth_tally > 0;
    int tallied_survivors = kills ? sums[first_birth_tally - 1] : 0;
    int survivors = kills ? tallied_survivors : old_count[0];
    int births = sums[tallies - 1] - tallied_survivors;
    // Without room for them all, some records are missing, so none is used.
    bool fits = uint(births) <= uint(capacity - survivors);
    int count = survivors + (fits ? births : 0);
    if (row == 0) {
        new_count[0] = count;
        if (!fits) {
            if (rn_claim_error()) {
                rn_errors[1] = step_index;
                rn_errors[2] = survivors;
                rn_errors[3] = births;
                rn_errors[4] = member;
            }
        }
    }
    if (row >= capacity) return;

    if (row >= count) sources[row] = -1;
    if (!kills) {
        if (row < survivors) sources[row] = row;
    } else if (ledger[row] != 0) {
        sources[sums[row] - 1] = row;
    }
    if (row < count - survivors) {
        int record = tallies + 1 + row * record_words;
        int tally = first_birth_tally + ledger[record];
        int earlier = sums[tally] - ledger[tally] - tallied_survivors + ledger[record + 1];
        sources[survivors + earlier] = capacity + row;
    }
}
