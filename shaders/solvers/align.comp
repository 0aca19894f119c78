// Gotoh's recurrence for affine gaps. The targets are strung together and cut into chunks of one
// length, and the queries into strips of $ROWS letters, so every thread has the same work: one strip
// against its chunk, with a column of scores in registers. A chunk that continues another is a wave
// behind it. A launch is one wave, and hands the next its bottom and right edges.
const int target_ends = 30;
const int nothing_follows = 31;

uniform int chunk_count;
// The chunks that work in this wave. They store their edges in a ring of slots.
uniform int first_chunk;
uniform int working;
uniform int slots_per_batch;
uniform int batches;
uniform int columns;
uniform int strips_per_batch;
uniform int targets;
uniform int wave;
uniform int gap_open;
uniform int gap_extend;

shared int matrix[32 * 32];

// The score of this many letters aligned against nothing.
int edge(int letters) { return $LOCAL == 1 || letters == 0 ? 0 : -gap_open - (letters - 1) * gap_extend; }

void run_group(int group, int thread) {
#each PART < 4
    matrix[$PART * threads + thread] = strips_at($PART * threads + thread);
#end
    barrier();
    int batch = (group * threads + thread) / working;
    if (batch >= batches) return;
    int chunk = first_chunk + (group * threads + thread) % working;
    int slots = batches * slots_per_batch;
    int slot = batch * slots_per_batch + chunk % slots_per_batch;
    int depth = chunks_at(3 * chunk);
    int strip = 32 * 32 + (batch * strips_per_batch + wave - depth) * ($ROWS + 3);
    int query = strips_at(strip), rows_above = strips_at(strip + 1), rows_left = strips_at(strip + 2);
    if (query < 0) return;
    int target = chunks_at(3 * chunk + 2);

    // In Gotoh's notation, `score` is H in the previous column, and `gapped` is E in the next.
#each R < $ROWS
    int letter$R = strips_at(strip + 3 + $R), score$R = edge(rows_above + $R + 1), gapped$R = score$R - gap_open;
#end
    int diagonal = edge(rows_above), best = 0, done = 0;
    if (depth > 0) {
        int left = batch * slots_per_batch + chunks_at(3 * chunk + 1) % slots_per_batch;
#each R < $ROWS
        score$R = sides_at((2 * $R + 3) * slots + left);
        gapped$R = sides_at((2 * $R + 4) * slots + left);
#end
        diagonal = sides_at(left);
        best = sides_at(slots + left);
        done = sides_at(2 * slots + left);
    }

    ivec2 ahead = ivec2(bottoms_at(slot), bottoms_at(slots + slot));
    uint word = 0u;
    for (int column = 0; column < columns; ++column) {
        word = (column & 3) == 0 ? letters_at((column >> 2) * chunk_count + chunk) : word >> 8;
        int letter = int(word & 255u);
        ivec2 above = ahead;
        int next = 2 * min(column + 1, columns - 1) * slots + slot;
        ahead = ivec2(bottoms_at(next), bottoms_at(next + slots));
        if (letter == nothing_follows) return;
        if (letter == target_ends) {
#if $LOCAL
            // The best score so far is passed down through the target's end-marker column.
            int result = rows_above > 0 ? max(best, above.x) : best;
            new_bottoms_put(2 * column * slots + slot, result);
#else
            int result = edge(done);
#each R < $ROWS
            if (rows_left == $R + 1) result = score$R;
#end
#endif
            if (rows_left <= $ROWS) scores_put(query * targets + target, result);
            ++target;
#each R < $ROWS
            score$R = edge(rows_above + $R + 1);
            gapped$R = score$R - gap_open;
#end
            diagonal = edge(rows_above);
            best = done = 0;
            continue;
        }
        ++done;
        if (rows_above == 0) above = ivec2(edge(done), edge(done) - gap_open);
        int falling = above.y;
        int score;
#each R < $ROWS
        score = max(max(diagonal + matrix[letter$R + letter], gapped$R), falling);
#if $LOCAL
        score = max(score, 0);
        best = max(best, score);
#endif
        diagonal = score$R;
        score$R = score;
        gapped$R = max(gapped$R - gap_extend, score - gap_open);
        falling = max(falling - gap_extend, score - gap_open);
#end
        diagonal = above.x;
        new_bottoms_put(2 * column * slots + slot, score);
        new_bottoms_put((2 * column + 1) * slots + slot, falling);
    }

#each R < $ROWS
    new_sides_put((2 * $R + 3) * slots + slot, score$R);
    new_sides_put((2 * $R + 4) * slots + slot, gapped$R);
#end
    new_sides_put(slot, diagonal);
    new_sides_put(slots + slot, best);
    new_sides_put(2 * slots + slot, done);
}
