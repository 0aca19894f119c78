// Turns sums and sums of squares into means and their standard errors.
#include "../ops/kernel/math.glsl"

uniform double paths;
uniform int width;
uniform bool has_dividend;

$RESULT element(int index) {
    double mean = rn_quotient(sums_at(index & ~1), paths);
    if ((index & 1) == 0) return $RESULT(mean);
    int row = (index >> 2) * width;
    double spot = terms_at(row), strike = terms_at(row + 1), years = terms_at(row + 2);
    double rate = terms_at(row + 3), volatility = terms_at(row + 4);
    double dividend = has_dividend ? terms_at(row + width - 1) : 0.0;
    if (spot == 0.0lf || years == 0.0lf || volatility == 0.0lf) return 0.0;
    double variance = max(rn_quotient(sums_at(index), paths) - mean * mean, 0.0lf);
    // The paths' spread says nothing of outcomes too rare to be drawn. Those are worth about one
    // more path of the largest payoff.
    bool is_call = (index & 2) == 0;
    double largest = (is_call ? spot : strike) * rn_exp(-(is_call ? min(rate, dividend) : rate) * years);
    double unseen = rn_quotient(largest, paths);
    return $RESULT(rn_sqrt(rn_quotient(variance, paths - 1.0lf) + unseen * unseen));
}
