// A thread sums one dimension over a run of points, sorted by label. Each (run, cluster) pair
// stores to the row run + cluster, which is unique because both numbers only increase.
uniform int dimensions;

void run_group(int group, int thread) {
    int run = (group * threads + thread) / dimensions;
    int along = (group * threads + thread) % dimensions;
    int at = run * $RUN;
    int end = min(at + $RUN, order_size);
    while (at < end) {
        int cluster = int(labels_at(order_at(at)));
        int stop = min(end, starts_at(cluster + 1));
        double sum = 0.0lf;
        for (; at + 8 <= stop; at += 8) {
#each E < 8
            $REAL value$E = points_at(order_at(at + $E) * dimensions + along);
#end
#each E < 8
            sum += double(value$E);
#end
        }
        for (; at < stop; ++at) sum += double(points_at(order_at(at) * dimensions + along));
        parts_put((run + cluster) * dimensions + along, sum);
    }
}
