// A group sums the payoffs of some paths of one option, and their squares. A path is the forward
// price, in doubles, times a random factor in floats; without volatility that factor is exactly 1.
//
// A put's payoff is bounded by the strike. A call's has no bound, and at a high volatility its value
// lies in paths too rare to be drawn. So a call draws its paths in proportion to the price that it
// pays on, which only adds a drift, and divides the payoff by that price. Then it is bounded too.
#include "../compute/philox.glsl"
#include "../ops/kernel/math.glsl"
#include "contract.glsl"

#define rn_acc dvec4
rn_acc rn_neutral() { return rn_acc(0.0); }
rn_acc rn_combine(rn_acc a, rn_acc b) { return a + b; }
#include "../compute/block.glsl"

uniform uvec2 seed;
uniform int width;
uniform bool has_dividend;
uniform int dates;
uniform int groups_per_row;
uniform int paths_per_thread;
uniform uint first_path;
uniform uint paths;
// 1 for a barrier above, and -1 for one below.
uniform float side;
uniform bool knocks_in;
uniform bool watches_between;
uniform double every_barrier;

struct Model {
    double spot, strike, growth;
    // The expected price at expiry, or for a geometric Asian option the expected mean.
    double forward;
    // The drift and standard deviation of the log price, from one date to the next.
    float drift, spread;
    // The variance of the log of the price whose expectation is `forward`.
    float variance;
    // The distance from the spot to the barrier, in log price.
    float room;
};

// The Box-Muller transform. The radius has 32 bits, and so reaches 6.7 deviations.
vec4 normals(uvec4 words) {
    vec2 radius = sqrt(max(-2.0 * log((vec2(words.xy) + 0.5) / 4294967296.0), 0.0));
    vec2 angle = vec2(ivec2(words.zw)) * (3.14159265 / 2147483648.0);
    return radius.xxyy * vec4(cos(angle.x), sin(angle.x), cos(angle.y), sin(angle.y));
}

// exp, clamped away from 0 and infinity so that no product with it is NaN.
double factor_of(float logarithm) { return double(exp(clamp(logarithm, -80.0, 80.0))); }

// The payoffs of the call and the put on one path, at expiry.
dvec2 follow(Model model, uint path) {
    float step_variance = model.spread * model.spread;
    // The logarithm of the put's random factor.
    float wander = 0.0;
#if $ARITHMETIC
    // The call's path is drawn in proportion to the factor of one random date, so the weight that
    // undoes this is the mean of all dates' factors. They are divided by that date's typical one.
    uint favored, unused;
    umulExtended(rn_philox(uvec4(path, 0, 1, 0), seed).x, uint(dates), favored, unused);
    float peak = 0.5 * step_variance * float(favored + 1u);
    double forward = model.spot;
    dvec2 prices = dvec2(0);
    double factors = 0.0lf;
#elif $GEOMETRIC
    double wanders = 0.0lf;
#elif $BARRIER
    // In these pairs, x is for the call's path and y for the put's.
    vec2 drifts = model.drift + vec2(step_variance, 0.0);
    vec2 gaps = vec2(side * model.room);
    vec2 untouched = vec2(greaterThan(gaps, vec2(0.0)));
#endif
    // A block of Philox serves four dates, which one turn takes unless UNROLL is 1.
    vec4 draws = vec4(0);
    for (int first = 0; first < dates; first += $UNROLL) {
        if ($UNROLL == 4 || (first & 3) == 0) draws = normals(rn_philox(uvec4(path, first, 0, 0), seed));
#each DRAW < $UNROLL
        if (first + $DRAW < dates) {
            wander += model.spread * (draws[$UNROLL == 4 ? $DRAW : first & 3] - 0.5 * model.spread);
#if $ARITHMETIC
            float shift = step_variance * float(min(first + $DRAW, int(favored)) + 1) - peak;
            double factor = factor_of(wander + shift);
            forward *= model.growth;
            prices += forward * dvec2(factor, factor_of(wander));
            factors += factor;
#elif $GEOMETRIC
            wanders += double(wander);
#elif $BARRIER
            vec2 next_gaps = side * (model.room - wander - drifts * float(first + $DRAW + 1));
            untouched *= vec2(greaterThan(next_gaps, vec2(0.0)));
            // The chance that a Brownian bridge between the two dates stays clear.
            if (watches_between && model.spread > 1e-18) {
                untouched *= 1.0 - exp(-2.0 * max(gaps * next_gaps, 0.0) / step_variance);
            }
            gaps = next_gaps;
#endif
        }
#end
    }
#if $ARITHMETIC
    double strikes = model.strike * double(dates);
    dvec2 gains = dvec2(rn_quotient(prices.x - strikes * double(exp(-peak)), factors),
                        rn_mean(strikes - prices.y, dates));
#else
#if $GEOMETRIC
    // The mean's factor, scaled to an expectation of 1.
    wander = float(wanders) / float(dates) + 0.25 * step_variance * float(dates + 1) - 0.5 * model.variance;
#endif
    dvec2 gains = dvec2(model.forward - model.strike * factor_of(-wander - model.variance),
                        model.strike - model.forward * factor_of(wander));
#endif
#if $BARRIER
    gains *= dvec2(knocks_in ? 1.0 - untouched : untouched);
#endif
    return max(gains, 0.0lf);
}

void run_group(int group, int thread) {
    int row = group / groups_per_row * width;
    $REAL spot = terms_at(row), strike = terms_at(row + 1), years = terms_at(row + 2);
    $REAL rate = terms_at(row + 3), volatility = terms_at(row + 4);
    $REAL dividend = has_dividend ? terms_at(row + width - 1) : 0.0;
    double barrier_level = width - int(has_dividend) > 5 ? double(terms_at(row + 5)) : every_barrier;
    if (!are_terms(spot, strike, years, rate, volatility, dividend) || !is_amount($REAL(barrier_level))) {
        raise_alarm();
    }

    double dt = rn_quotient(double(years), double(dates));
    double drift = (double(rate) - dividend) * dt;
    double step_variance = double(volatility) * volatility * dt;
#if $GEOMETRIC
    double steps = 0.5lf * double(dates + 1);
    double variance = step_variance * steps * rn_quotient(double(2 * dates + 1), double(3 * dates));
#else
    double steps = double(dates);
    double variance = step_variance * steps;
#endif
    // The factors of the forward price, of one date's growth and of the discount. The loop keeps
    // emulated doubles to one copy of rn_exp.
    dvec3 factors = dvec3(drift * steps + 0.5lf * (variance - step_variance * steps), drift, -double(rate) * years);
    for (uint done = rn_zero; done < 3u; ++done) factors = dvec3(factors.yz, rn_exp(factors.x));
    double room = spot == barrier_level ? 0.0lf : rn_log(rn_quotient(barrier_level, double(spot)));
    Model model = Model(spot, strike, factors.y, spot * factors.x, float(drift), float(rn_sqrt(step_variance)),
                        float(variance), float(clamp(room, -1e4lf, 1e4lf)));
    double discount = factors.z;

    rn_acc sums = rn_neutral();
    uint path = first_path + uint(group % groups_per_row * paths_per_thread * threads + thread);
    for (int done = 0; done < paths_per_thread && path < paths; ++done, path += uint(threads)) {
        dvec2 payoffs = discount * follow(model, path);
        sums += rn_acc(payoffs.x, payoffs.x * payoffs.x, payoffs.y, payoffs.y * payoffs.y);
    }
    sums = rn_block_total(thread, sums);
#each PART < 4
    if (thread == 0) sums_put(4 * group + $PART, sums[$PART]);
#end
}
