// A group sums the payoffs of some paths of one option, and their squares. A path is the forward
// price, in doubles, times a random factor in floats; without volatility that factor is exactly 1.
#include "../compute/philox.glsl"
#include "../ops/math.glsl"
#include "contract.glsl"

#define acc dvec4
acc neutral() { return acc(0.0); }
acc combine(acc a, acc b) { return a + b; }
#include "../ops/block.glsl"

uniform uvec2 seed;
uniform int width;
uniform int dates;
uniform int groups_a_row;
uniform int paths_a_thread;
uniform uint first_path;
uniform uint paths;
// 1 for a barrier above, and -1 for one below.
uniform float side;
uniform bool knocks_in;
uniform bool watches_between;
uniform double every_barrier;

struct Model {
    double spot, growth;
    // Of the logarithm, from one date to the next.
    float drift, spread;
    // From the spot to the barrier, in the logarithm.
    float room;
};

// Box and Muller's transform. The radius has 32 bits, and so reaches 6.7 deviations.
vec4 normals(uvec4 words) {
    vec2 radius = sqrt(max(-2.0 * log((vec2(words.xy) + 0.5) / 4294967296.0), 0.0));
    vec2 angle = vec2(ivec2(words.zw)) * (3.14159265 / 2147483648.0);
    return radius.xxyy * vec4(cos(angle.x), sin(angle.x), cos(angle.y), sin(angle.y));
}

// The price that the payoff depends on, and the chance that the barrier lets it count.
double follow(Model model, uint path, out float counts) {
    double forward = model.spot;
    double sum = 0.0lf;
    float wander = 0.0;
    float gap = side * model.room;
    float untouched = float(gap > 0.0);
    for (int first = 0; first < dates; first += 4) {
        vec4 draws = normals(rn_philox(uvec4(path, first, 0, 0), seed));
#each DRAW < 4
        if (first + $DRAW < dates) {
            wander += model.spread * (draws[$DRAW] - 0.5 * model.spread);
            forward *= model.growth;
#if $ARITHMETIC
            sum += forward * double(exp(wander));
#elif $GEOMETRIC
            sum += double(wander);
#elif $BARRIER
            float next_gap = side * (model.room - wander - model.drift * float(first + $DRAW + 1));
            if (!(next_gap > 0.0)) untouched = 0.0;
            // The chance that a Brownian bridge between the two dates stays clear.
            if (untouched > 0.0 && watches_between && model.spread > 1e-18) {
                untouched *= 1.0 - exp(-2.0 * gap * next_gap / (model.spread * model.spread));
            }
            gap = next_gap;
#endif
        }
#end
    }
    counts = $BARRIER == 0 ? 1.0 : knocks_in ? 1.0 - untouched : untouched;
#if $ARITHMETIC
    return sum / double(dates);
#elif $GEOMETRIC
    return rn_sqrt(model.spot * model.growth * forward) * double(exp(float(sum) / float(dates)));
#else
    return forward * double(exp(wander));
#endif
}

void run_group(int group, int thread) {
    int row = group / groups_a_row * width;
    $REAL spot = terms_at(row), strike = terms_at(row + 1), years = terms_at(row + 2);
    $REAL rate = terms_at(row + 3), volatility = terms_at(row + 4);
    double barrier_level = width > 5 ? double(terms_at(row + 5)) : every_barrier;
    if (!are_terms(spot, strike, years, rate, volatility) || !is_amount($REAL(barrier_level))) raise_alarm();

    double dt = double(years) / double(dates);
    float room = spot == barrier_level ? 0.0 : float(clamp(rn_log(barrier_level / spot), -1e4lf, 1e4lf));
    Model model = Model(spot, rn_exp(rate * dt), float(rate * dt), float(volatility * rn_sqrt(dt)), room);
    double discount = rn_exp(-double(rate) * years);

    acc sums = neutral();
    uint path = first_path + uint(group % groups_a_row * paths_a_thread * threads + thread);
    for (int done = 0; done < paths_a_thread && path < paths; ++done, path += uint(threads)) {
        float counts;
        double gain = follow(model, path, counts) - strike;
        dvec2 payoffs = discount * double(counts) * max(dvec2(gain, -gain), 0.0lf);
        sums += acc(payoffs.x, payoffs.x * payoffs.x, payoffs.y, payoffs.y * payoffs.y);
    }
    sums = block_total(thread, sums);
#each PART < 4
    if (thread == 0) sums_put(4 * group + $PART, sums[$PART]);
#end
}
