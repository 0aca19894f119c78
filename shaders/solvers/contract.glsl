// Whether an option's terms can be priced.
bool is_amount($REAL x) { return !is_nan(x) && x >= 0.0 && x < 3.0e38; }
bool are_terms($REAL spot, $REAL strike, $REAL years, $REAL rate, $REAL volatility, $REAL dividend) {
    return is_amount(spot) && is_amount(strike) && is_amount(years) && is_amount(abs(rate)) &&
           is_amount(volatility) && !is_nan(dividend) && abs(dividend) < 1.0;
}
