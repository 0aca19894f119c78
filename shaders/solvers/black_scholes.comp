// A thread loads $EACH options before it prices any, so that the loads overlap. Results pass through
// shared memory, since scattered stores would be three times slower.
#define real $REAL
#include "normal.glsl"
#include "contract.glsl"

shared real staged[threads * $COLUMNS];
#each PART < $COLUMNS
real result$PART;
#end

void price(real spot, real strike, real years, real rate, real volatility, real dividend) {
    if (!are_terms(spot, strike, years, rate, volatility, dividend)) raise_alarm();
    // The part of today's price that is not paid out as dividends before expiry.
    real kept = $DIVIDEND == 1 ? real_exp(-dividend * years) : 1.0;
    real share = spot * kept;
    real owed = strike * real_exp(-rate * years);
    real root_years = years > 0.0 ? rn_root(years) : 0.0;
    real spread = volatility * root_years;
    // With no uncertainty, take the limit: 40 deviations out, or 0 at the money.
    bool is_uncertain = spread > 0.0 && spot > 0.0 && strike > 0.0;
    real middle = is_uncertain
        ? rn_quotient(real_log(rn_quotient(spot, strike)) + (rate - dividend) * years, spread)
        : (40.0 + spread) * sign(share - owed);
    real d1 = clamp(middle + 0.5 * spread, -40.0, 40.0);
    real d2 = clamp(middle - 0.5 * spread, -40.0, 40.0);
    real density = normal_density(d1);
    real below1, above1, below2, above2;
    normal_sides(d1, density, below1, above1);
    normal_sides(d2, normal_density(d2), below2, above2);
    result0 = max(share * below1 - owed * below2, 0.0);
    result1 = max(owed * above2 - share * above1, 0.0);
#if $COLUMNS > 2
    real decay = is_uncertain ? rn_quotient(-0.5 * share * density * volatility, root_years) : 0.0;
    result2 = kept * below1;
    result3 = -kept * above1;
    result4 = is_uncertain ? rn_quotient(kept * density, spot * spread) : 0.0;
    result5 = share * density * root_years;
    result6 = decay - rate * owed * below2 + dividend * share * below1;
    result7 = decay + rate * owed * above2 - dividend * share * above1;
    result8 = years * owed * below2;
    result9 = -years * owed * above2;
#endif
}

void run_group(int group, int thread) {
    const int width = 5 + $DIVIDEND;
    int last = terms_size / width - 1;
    int first = group * threads * $EACH;
#each E < $EACH
    int row$E = width * min(first + $E * threads + thread, last);
#each PART < 5
    real term$E_$PART = terms_at(row$E + $PART);
#end
    real dividend$E = $DIVIDEND == 1 ? terms_at(row$E + width - 1) : 0.0;
#end
#each E < $EACH
    price(term$E_0, term$E_1, term$E_2, term$E_3, term$E_4, dividend$E);
    barrier();
#each PART < $COLUMNS
    staged[$COLUMNS * thread + $PART] = result$PART;
#end
    barrier();
#each PART < $COLUMNS
    {
        int at = $COLUMNS * (first + $E * threads) + $PART * threads + thread;
        if (at < prices_size) prices_put(at, staged[$PART * threads + thread]);
    }
#end
#end
}
