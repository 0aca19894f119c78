// One option a thread. Rows pass through shared memory, so that loads and stores are contiguous.
#define real $REAL
#include "normal.glsl"
#include "contract.glsl"

shared real staged[threads * ($COLUMNS > 5 ? $COLUMNS : 5)];

void price(int row, real spot, real strike, real years, real rate, real volatility) {
    if (!are_terms(spot, strike, years, rate, volatility)) raise_alarm();
    real owed = strike * real_exp(-rate * years);
    real root_years = years > 0.0 ? sqrt(years) : 0.0;
    real spread = volatility * root_years;
    // With nothing left to chance, the limits are 40 deviations out, or at the money 0.
    bool is_uncertain = spread > 0.0 && spot > 0.0 && strike > 0.0;
    real middle = is_uncertain ? (real_log(spot / strike) + rate * years) / spread
                               : (40.0 + spread) * sign(spot - owed);
    real d1 = clamp(middle + 0.5 * spread, -40.0, 40.0);
    real d2 = clamp(middle - 0.5 * spread, -40.0, 40.0);
    real density = normal_density(d1);
    real below1, above1, below2, above2;
    normal_sides(d1, density, below1, above1);
    normal_sides(d2, normal_density(d2), below2, above2);
    staged[row] = max(spot * below1 - owed * below2, 0.0);
    staged[row + 1] = max(owed * above2 - spot * above1, 0.0);
#if $COLUMNS > 2
    real decay = is_uncertain ? -0.5 * spot * density * volatility / root_years : 0.0;
    staged[row + 2] = below1;
    staged[row + 3] = -above1;
    staged[row + 4] = is_uncertain ? density / (spot * spread) : 0.0;
    staged[row + 5] = spot * density * root_years;
    staged[row + 6] = decay - rate * owed * below2;
    staged[row + 7] = decay + rate * owed * above2;
    staged[row + 8] = years * owed * below2;
    staged[row + 9] = -years * owed * above2;
#endif
}

void run_group(int group, int thread) {
    int at = 5 * threads * group + thread;
#each PART < 5
    staged[$PART * threads + thread] = at + $PART * threads < terms_size ? terms_at(at + $PART * threads) : 1.0;
#end
    meet();
#each PART < 5
    real term$PART = staged[5 * thread + $PART];
#end
    meet();
    price($COLUMNS * thread, term0, term1, term2, term3, term4);
    meet();
    at = $COLUMNS * threads * group + thread;
#each PART < $COLUMNS
    if (at + $PART * threads < prices_size) prices_put(at + $PART * threads, staged[$PART * threads + thread]);
#end
}
