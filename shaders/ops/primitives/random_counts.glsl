// Poisson and binomial counts. With a mean below 10, the chances are added up until they pass a
// uniform number. Larger means take Hormann's transformed rejection (1993): PTRS and BTRS.
#include "random_parameters.glsl"
#include "../../compute/double_math.glsl"
#include "../kernel/int64.glsl"

const double min_mean_to_reject = 10.0lf;
// With such a mean, a larger count is far less likely than a double can tell.
const int max_inverted_count = 80;

// The logarithm of the Poisson chance of k. For a large k, Stirling's series lets the large terms
// cancel before they are rounded.
double log_chance(double k, double mean) {
    bool is_small = k < 10.0lf;
    double product = is_small ? 1.0lf : 4.0lf * rn_half_pi() * k;
    for (int factor = 1; is_small && factor <= int(k); ++factor) product *= rn_quotient(mean, double(factor));
    double logarithm = rn_log(product);
    if (is_small) return logarithm - mean;
    double inverse = rn_quotient(1.0lf, k);
    double square = inverse * inverse;
    double series = 1.0lf / 1260.0lf - square * (1.0lf / 1680.0lf - square * (1.0lf / 1188.0lf));
    series = inverse * (1.0lf / 12.0lf - square * (1.0lf / 360.0lf - square * series));
    double excess = k - mean;
    return excess - k * rn_log1p(rn_quotient(excess, mean)) - series - 0.5lf * logarithm;
}

// The chance of k + 1 is that of k, times (trials - spent * k) * odds / (k + 1).
double inverted_count(int index, double chance_of_none, double trials, double spent, double odds) {
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        double left = open_pair(index, attempt).x;
        double chance = chance_of_none;
        for (int k = 0; k < max_inverted_count; ++k) {
            if (left <= chance) return double(k);
            left -= chance;
            chance *= rn_quotient((trials - spent * double(k)) * odds, double(k + 1));
        }
    }
    return 0.0lf;
}

// A hat of the shape (a, b) lies over the chances, around `centre`.
struct Proposal {
    double count;
    // A uniform number, which decides whether the count is taken.
    double height;
    // The distance from the ends of the hat's uniform number, and the slope of its transform.
    double margin;
    double slope;
};

Proposal propose(int index, int attempt, double a, double b, double centre) {
    dvec2 pair = open_pair(index, attempt);
    double offset = pair.x - 0.5lf;
    double margin = 0.5lf - abs(offset);
    double stretch = rn_quotient(a, margin);
    return Proposal(floor((2.0lf * stretch + b) * offset + centre), pair.y, margin,
                    rn_quotient(stretch, margin) + b);
}

#if $BINOMIAL
// It needs a chance of at most a half.
double binomial_count(int index, double trials, double chance) {
    double mean = trials * chance;
    double miss = 1.0lf - chance;
    if (mean < min_mean_to_reject) {
        return inverted_count(index, rn_exp(trials * rn_log1p(-chance)), trials, 1.0lf,
                              rn_quotient(chance, miss));
    }
    double spread = rn_sqrt(mean * miss);
    double b = 1.15lf + 2.53lf * spread;
    double a = -0.0873lf + 0.0248lf * b + 0.01lf * chance;
    double area = (2.83lf + rn_quotient(5.1lf, b)) * spread;
    double surely_under = 0.92lf - rn_quotient(4.2lf, b);
    double mode = floor((trials + 1.0lf) * chance);
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        Proposal next = propose(index, attempt, a, b, mean + 0.5lf);
        if (next.count < 0.0lf || next.count > trials) continue;
        if (next.margin >= 0.07lf && next.height <= surely_under) return next.count;
        // A binomial chance is proportional to the Poisson chances of its hits and its misses.
        double ratio_to_mode = 0.0lf;
        for (int term = 0; term < 4; ++term) {
            double hits = term < 2 ? next.count : mode;
            bool of_hits = (term & 1) == 0;
            double part = log_chance(of_hits ? hits : trials - hits, of_hits ? mean : trials * miss);
            ratio_to_mode += term < 2 ? part : -part;
        }
        if (rn_log(rn_quotient(next.height * area, next.slope)) <= ratio_to_mode) return next.count;
    }
    return mode;
}

ivec2 element(int index) {
    ivec2 trials = ivec2(trials_of(index));
    double chance = chance_of(index);
    if (trials.y < 0 || is_nan(chance) || chance < 0.0lf || chance > 1.0lf) {
        raise_alarm();
        return ivec2(0);
    }
    double rarer = min(chance, 1.0lf - chance);
    ivec2 count = rn_cast_ivec2(binomial_count(index, rn_as_double(trials), rarer));
    return chance > 0.5lf ? rn_subtract(trials, count) : count;
}
#else
uniform double max_mean;

double poisson_count(int index, double mean) {
    if (mean < min_mean_to_reject) return inverted_count(index, rn_exp(-mean), 1.0lf, 0.0lf, mean);
    double b = 0.931lf + 2.53lf * rn_sqrt(mean);
    double a = -0.059lf + 0.02483lf * b;
    double area = 1.1239lf + rn_quotient(1.1328lf, b - 3.4lf);
    double surely_under = 0.9277lf - rn_quotient(3.6224lf, b - 2.0lf);
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        Proposal next = propose(index, attempt, a, b, mean + 0.43lf);
        if (next.count < 0.0lf) continue;
        if (next.margin >= 0.07lf && next.height <= surely_under) return next.count;
        if (rn_log(rn_quotient(next.height * area, next.slope)) <= log_chance(next.count, mean)) {
            return next.count;
        }
    }
    return floor(mean);
}

ivec2 element(int index) {
    double mean = mean_of(index);
    if (is_nan(mean) || mean < 0.0lf || mean > max_mean) {
        raise_alarm();
        return ivec2(0);
    }
    return rn_cast_ivec2(poisson_count(index, mean));
}
#endif
