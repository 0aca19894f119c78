// Jacobi's method for small matrices, with a team for each. The matrix lies in shared memory, above
// the product of the rotations so far. A round rotates disjoint pairs of columns at once, and the
// rounds of a sweep meet every pair.
//
// With HERMITIAN, the rows rotate too, and the diagonal ends as the eigenvalues. Otherwise the
// columns end orthogonal, and their lengths are the singular values.
#include "teams.glsl"

uniform int size;

// At first an entry is negligible only beside its own two diagonal entries, which finds small
// values accurately. That can be slow to reach, so later sweeps compare it with the whole matrix.
const int careful_sweeps = 12;
// This keeps the loops within llvmpipe's cap.
const int max_sweeps = 40;

shared number cells[$CELLS];
// A thread that chose a rotation keeps it at its own index. -1 stands for no pair.
shared int pairs[threads];
shared real cosines[threads];
shared number sines[threads];
shared double diagonal[2 * threads];
shared int last_busy_sweep;

int first_cell;
#define cell(row, column) cells[first_cell + (row) * size + (column)]

// One player of a round-robin tournament stays put, while the others move round a circle.
ivec2 pair_in_round(int turn, int table, int circle) {
    int one = (turn + table) % circle;
    int other = table == 0 ? circle : (turn + circle - table) % circle;
    return ivec2(min(one, other), max(one, other));
}

bool choose_rotation(int thread, int p, int q, int sweep) {
    const double smallest = epsilon * epsilon * epsilon * epsilon;
#if $HERMITIAN
    double pp = widened(cell(p, p)).x;
    double qq = widened(cell(q, q)).x;
    dvec2 pq = widened(cell(p, q));
    double beside = 0.25lf * max(abs(pp * qq), sweep < careful_sweeps ? smallest : 1.0lf);
#else
    number sum_pp = number(0), sum_qq = number(0), sum_pq = number(0);
    for (int row = 0; row < size; ++row) {
        number x = cell(row, p);
        number y = cell(row, q);
        sum_pp += times(conjugate(x), x);
        sum_qq += times(conjugate(y), y);
        sum_pq += times(conjugate(x), y);
    }
    double pp = widened(sum_pp).x;
    double qq = widened(sum_qq).x;
    dvec2 pq = widened(sum_pq);
    if (min(pp, qq) < smallest) return false;
    double beside = max(pp, qq) * max(min(pp, qq), sweep < careful_sweeps ? 0.0lf : 1.0lf) * size;
#endif
    double square = dot(pq, pq);
    if (square <= epsilon * epsilon * beside) return false;
    double gap = 0.5lf * (qq - pp);
    double radius = rn_root(gap * gap + square);
    double ratio = reciprocal(gap < 0.0lf ? gap - radius : gap + radius);
    double cosine = reciprocal(rn_root(1.0lf + ratio * ratio * square));
    cosines[thread] = real(cosine);
    sines[thread] = narrowed(pq * ratio * cosine);
    diagonal[2 * thread] = pp - ratio * square;
    diagonal[2 * thread + 1] = qq + ratio * square;
    return true;
}

void rotate_columns(int chooser, int row) {
    int pair = pairs[chooser];
    if (pair < 0) return;
    int p = pair & 255, q = pair >> 8;
    number x = cell(row, p);
    number y = cell(row, q);
    cell(row, p) = cosines[chooser] * x - times(conjugate(sines[chooser]), y);
    cell(row, q) = cosines[chooser] * y + times(sines[chooser], x);
}

void rotate_rows(int chooser, int column) {
    int pair = pairs[chooser];
    if (pair < 0) return;
    int p = pair & 255, q = pair >> 8;
    number x = cell(p, column);
    number y = cell(q, column);
    number upper = cosines[chooser] * x - times(sines[chooser], y);
    number lower = cosines[chooser] * y + times(conjugate(sines[chooser]), x);
    // The pair's own entries are known better than the products give them.
    if (column == p || column == q) {
        number known = narrowed(dvec2(diagonal[2 * chooser + int(column == q)], 0));
        upper = column == p ? known : number(0);
        lower = column == q ? known : number(0);
    }
    cell(p, column) = upper;
    cell(q, column) = lower;
}

// Scales the column to a length of about 1, and returns the length that it had. Rounding lets the
// rotations stretch a column a little, and the column below it shows by how much.
double extract_length(int column) {
    double largest = 0.0lf;
    for (int row = 0; row < size; ++row) {
        largest = max(largest, larger_part(widened(cell(row, column))));
    }
    int power = exponent_of(largest);
    double squares = 0.0lf, stretch = 0.0lf;
    for (int row = 0; row < size; ++row) {
        dvec2 value = times_two_to(widened(cell(row, column)), -power);
        cell(row, column) = narrowed(value);
        squares += dot(value, value);
        stretch += dot(widened(cell(size + row, column)), widened(cell(size + row, column)));
    }
    return times_two_to(rn_root(rn_quotient(squares, stretch)), power);
}

void run_group(int group, int thread) {
    int matrix = team_of(group, thread);
    int lane = lane_of(thread);
    int leader = thread - lane;
    int area = size * size;
    int tables = (size + 1) / 2;
    first_cell = thread / lanes * 2 * area;
    for (int at = lane; at < area; at += lanes) {
        cells[first_cell + at] = matrix < teams ? a_at(matrix * area + at) : number(0);
        cells[first_cell + area + at] = narrowed(dvec2(at % (size + 1) == 0, 0));
    }
    if (thread == 0) last_busy_sweep = -1;
    barrier();

    bool rotated = false;
    for (int sweep = 0; sweep < max_sweeps; ++sweep) {
        rotated = false;
        for (int turn = 0; turn < 2 * tables - 1; ++turn) {
            if (lane < tables) {
                ivec2 pair = pair_in_round(turn, lane, 2 * tables - 1);
                bool rotates = pair.y < size && choose_rotation(thread, pair.x, pair.y, sweep);
                pairs[thread] = rotates ? pair.x | pair.y << 8 : -1;
                if (rotates) last_busy_sweep = sweep;
                rotated = rotated || rotates;
            }
            barrier();
            for (int at = lane; at < 2 * size * tables; at += lanes) {
                rotate_columns(leader + at % tables, at / tables);
            }
            barrier();
#if $HERMITIAN
            for (int at = lane; at < size * tables; at += lanes) {
                rotate_rows(leader + at / size, at % size);
            }
            barrier();
#endif
        }
        if (last_busy_sweep < sweep) break;
    }

    // Eigenvalues ascend, and singular values descend.
    const double direction = $HERMITIAN == 1 ? 1.0lf : -1.0lf;
    for (int column = lane; column < size; column += lanes) {
        diagonal[2 * leader + column] =
            $HERMITIAN == 1 ? widened(cell(column, column)).x : extract_length(column);
    }
    barrier();
    if (matrix >= teams) return;
    if (rotated) scales_put(matrix, failed_scale);
    for (int column = lane; column < size; column += lanes) {
        double value = diagonal[2 * leader + column];
        int rank = 0;
        for (int other = 0; other < size; ++other) {
            double rival = diagonal[2 * leader + other];
            rank += int(rival == value ? other < column : direction * rival < direction * value);
        }
        values_put(matrix * size + rank, value);
        for (int row = 0; row < size; ++row) {
            right_put(matrix * area + row * size + rank, cell(size + row, column));
#if $HERMITIAN == 0
            left_put(matrix * area + row * size + rank, cell(row, column));
#endif
        }
    }
}
