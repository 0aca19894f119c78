// Each group reduces a metric's expression over a range of cells, in float64 and in a fixed order.
// The ranges depend on the grid alone; see ReduceForm. The host combines the groups' results.
#include "../../compute/linear.glsl"
#include "../codegen/neighbors.glsl"

#define rn_acc double
#include "../../compute/combine.glsl"
#include "../../compute/block.glsl"

layout(local_size_x = $THREADS) in;

layout(std430) restrict writeonly buffer rn_partials_block { double rn_partials[]; };
uniform int rn_first_partial;
uniform int rn_partial_count;

// If the expression is a vector, the compiler's error quotes this name, which in_users_words knows.
double rn_one_number(double value) { return value; }
double rn_one_number(float value) { return double(value); }
double rn_one_number(int value) { return double(value); }
double rn_one_number(uint value) { return double(value); }
double rn_one_number(bool value) { return value ? 1.0lf : 0.0lf; }

double rn_expression();

void main() {
    int thread = int(gl_LocalInvocationID.x);
    const int most = $THREADS * $PERTHREAD;
    int block = int(rn_group_index() / $BLOCKGROUPSu);
    int in_block = int(rn_group_index() % $BLOCKGROUPSu) * most;
    if (block > (rn_rows - 1) / $BLOCKROWS) return;
    int first = block * $BLOCKCELLS + in_block;
    int count = min(min(most, $BLOCKCELLS - in_block), rn_cells_in_launch() - first);
    if (count <= 0) return;
    rn_start_clock();
    double share = rn_neutral();
    for (int index = thread; index < count; index += $THREADS) {
        rn_cell = rn_cell_in_launch(first + index);
#if $LIVE
        if (!rn_is_alive()) break;
#endif
        rn_enter_cell();
        share = rn_combine(share, rn_expression());
    }
    share = rn_block_total(thread, share);
    int place = rn_first_partial + int(rn_group_index());
#if $MEMBERS
    place += rn_member() * rn_partial_count;
#endif
    if (thread == 0) rn_partials[place] = share;
    rn_report_faults();
}
