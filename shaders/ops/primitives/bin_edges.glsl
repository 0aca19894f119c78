// Bin edges evenly spaced from low to high, rounded as numpy.histogram rounds them.
uniform int bins;

$RESULT element(int index) {
    double first = double(low_at(0));
    double last = double(high_at(0));
    if (!rn_is_finite(first) || !rn_is_finite(last)) raise_alarm();
    double widening = first == last ? 0.5lf : 0.0lf;
    precise double span = (last + widening) - (first - widening);
    precise double width = rn_quotient(span, double(bins));
    precise double edge = double(index) * width + (first - widening);
    return $RESULT(index == bins ? last + widening : edge);
}
