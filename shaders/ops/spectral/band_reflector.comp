// The first half of a step, with a team for each matrix: brings the pivot row up to date, and finds
// its reflector. `band` gets the diagonal and the off-diagonal of a real tridiagonal matrix.
#define team_value dvec4
#include "band_steps.glsl"
#include "reflector.glsl"
#include "teams.glsl"

void run_group(int group, int thread) {
    int matrix = min(team_of(group, thread), teams - 1);
    int lane = lane_of(thread);
    int end = team_of(group, thread) < teams ? size : 0;
    int v = v_of(matrix, 0), last_v = v_of(matrix, 1), last_x = x_of(matrix, 1);

    // Adding this multiple of v to x makes the two updates of a Hermitian matrix its similarity.
    bool corrects = lag == 1 && pivot > 0;
    dvec2 product = dvec2(0);
    for (int at = pivot + lane; at < (corrects ? end : 0); at += lanes) {
        product += widened(times(conjugate(lines_at(last_x + at)), lines_at(last_v + at)));
    }
    product = team_total(thread, dvec4(product, 0, 0)).xy;
    number last_tau = corrects ? lines_at(taus_of(matrix) + pivot - 1) : number(0);
    real correction = real(-0.5lf * times(widened(last_tau), product).x);
    number pivot_v = lines_at(last_v + pivot);
    number pivot_x = lines_at(x_of(matrix, lag) + pivot) + correction * pivot_v;

    dvec4 sums = dvec4(0);
    for (int at = first_column + lane; at < end; at += lanes) {
        number x = lines_at(last_x + at) + correction * lines_at(last_v + at);
        number entry = conjugate(lines_at(saved_row(matrix) + at)) -
                       times(conjugate(pivot_x), lines_at(v_of(matrix, lag) + at)) -
                       times(conjugate(pivot_v), x);
        // Other threads read x at the pivot, so it changes only past there.
        if (lag == 1) lines_put(last_x + at, x);
        lines_put(v + at, entry);
        dvec2 value = widened(entry);
        sums += at == first_column ? dvec4(value, 0, 0) : dvec4(0, 0, dot(value, value), 0);
    }
    sums = team_total(thread, sums);
    Reflector reflector = reflector_of(sums.xy, sums.z);
    for (int at = first_column + lane; at < end; at += lanes) {
        dvec2 value = times(widened(lines_at(v + at)), reflector.scale);
        lines_put(v + at, narrowed(at == first_column ? dvec2(1, 0) : value));
    }

    if (lane != 0 || end == 0) return;
    lines_put(taus_of(matrix) + pivot, narrowed(reflector.tau));
    int order = lag * size;
    band_put((2 * matrix + 1) * order + stage, reflector.beta);
    if (lag == 1) {
        band_put(2 * matrix * order + stage, widened(lines_at(saved_row(matrix) + pivot)).x -
                                                 2.0lf * dot(widened(pivot_x), widened(pivot_v)));
    }
}
