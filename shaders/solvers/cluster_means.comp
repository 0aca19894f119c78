// A group adds up the partial sums of one dimension of one cluster. An empty cluster stays put.
#define rn_acc double
rn_acc rn_neutral() { return 0.0lf; }
rn_acc rn_combine(rn_acc a, rn_acc b) { return a + b; }
#include "../compute/block.glsl"

uniform int dimensions;

void run_group(int group, int thread) {
    int cluster = group / dimensions;
    int first = starts_at(cluster);
    int end = starts_at(cluster + 1);
    double sum = 0.0lf;
    for (int run = first / $RUN + thread; first < end && run <= (end - 1) / $RUN; run += threads) {
        sum += parts_at((run + cluster) * dimensions + group % dimensions);
    }
    sum = rn_block_total(thread, sum);
    if (thread != 0) return;
    means_put(group, first < end ? $REAL(rn_quotient(sum, double(end - first))) : before_at(group));
}
