#include "runnel/render/axis.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/format.hpp"

namespace runnel {
namespace {

/// The smallest step from `min` up that is 1, 2 or 5 times a power of ten.
double round_step(double min) {
    const double power = std::pow(10.0, std::floor(std::log10(min)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= min) return factor * power;
    }
    return 10 * power;
}

std::string label_of(double value, int digits) {
    return format_text("{:.{}g}", value + 0.0, std::clamp(digits, 6, 15));
}

std::vector<Tick> one_two_five_ticks(double low, double high) {
    std::vector<Tick> ticks;
    double value = round_step(low);
    while (value <= high) {
        ticks.push_back({value, label_of(value, 1)});
        value = round_step(1.5 * value);
    }
    return ticks;
}

std::vector<Tick> decade_ticks(double low, double high, int max_ticks) {
    const double first = std::log10(low);
    const double last = std::log10(high);
    const int stride = static_cast<int>(std::ceil((last - first) / max_ticks));
    std::vector<Tick> ticks;
    for (int power = static_cast<int>(std::ceil(first / stride - 1e-9)) * stride;
         power <= last + 1e-9; power += stride) {
        const double value = std::pow(10.0, power);
        ticks.push_back({value, label_of(value, 1)});
    }
    return ticks;
}

}  // namespace

float Axis::place_of(double value) const {
    if (low == high) return 0.5;
    if (log_scale)
        return static_cast<float>((std::log(value) - std::log(low)) /
                                  (std::log(high) - std::log(low)));
    return static_cast<float>((value / 2 - low / 2) / (high / 2 - low / 2));
}

std::vector<Tick> Axis::ticks(int max_ticks) const {
    const auto [min, max] = std::minmax(low, high);
    const double size = std::max(-min, max);
    max_ticks = std::max(max_ticks, 2);
    if (log_scale && max >= 30 * min) return decade_ticks(min, max, max_ticks);
    if (log_scale && max >= 5 * min) return one_two_five_ticks(min, max);
    const double gap = max / max_ticks - min / max_ticks;
    if (!(gap > std::max(size * 1e-15, 1e-300))) return {{low, label_of(low, 9)}};
    double step = round_step(gap);
    // One label alone gives no scale.
    if (std::floor(max / step) - std::ceil(min / step) < 1) step = round_step(0.39 * step);
    const int digits = static_cast<int>(std::ceil(std::log10(size / step))) + 1;
    const double first = std::ceil(min / step - 1e-9);
    std::vector<Tick> ticks;
    for (int index = 0; index <= 2 * max_ticks && first + index <= max / step + 1e-9; ++index) {
        const double value = (first + index) * step;
        ticks.push_back({value, label_of(value, digits)});
    }
    return ticks;
}

}  // namespace runnel
