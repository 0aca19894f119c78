// How the values of an array become the levels of a picture.
#include "runnel/core/fail.hpp"
#include "runnel/io/pictures/picture.hpp"

namespace runnel {
namespace {

/// Values may leave 0 to 1 as far as the ringing of a reconstruction does. The limits are on the
/// overshoot, and on the RMS that clamping removes relative to the values' own. The second catches
/// a weak signed field.
constexpr double max_overshoot = 0.5;
constexpr double max_clamped_share = 0.3;

struct ValueRange {
    double min = HUGE_VAL;
    double max = -HUGE_VAL;
    double squares = 0;
    double clamped_squares = 0;
};

ValueRange value_range_of(const HostArray& array) {
    const int64_t width = array.shape()[1];
    const int64_t channels = array.size() / array.shape()[0] / width;
    ValueRange range;
    visit_real_values(array, [&](auto values) {
        for (int64_t at = 0; at < std::ssize(values); ++at) {
            const auto value = static_cast<double>(values[at]);
            if (std::isnan(value)) {
                throw_input_error("a picture cannot hold the NaN at [{}, {}]",
                                  at / channels / width, at / channels % width);
            }
            const double clamped = value - std::clamp(value, 0.0, 1.0);
            range.min = std::min(range.min, value);
            range.max = std::max(range.max, value);
            range.squares += value * value;
            range.clamped_squares += clamped * clamped;
        }
    });
    return range;
}

[[noreturn]] void refuse_range(const ValueRange& range, const std::string& capacity) {
    const std::string shifted =
        range.min == 0 ? "a"
                       : format_text("(a {} {:g})", range.min < 0 ? '+' : '-', std::abs(range.min));
    const double span = range.max - range.min;
    throw_input_error(
        "its values go from {:g} to {:g}, and {}; save them as .npy, draw a sketch with --image, "
        "or "
        "bring them into range with runnel eval '{}'",
        range.min, range.max, capacity,
        std::isfinite(span) && span > 0 ? format_text("{} / {:g}", shifted, span)
                                        : "minimum(maximum(a, 0), 1)");
}

void require_unit_range(const ValueRange& range) {
    const double overshoot = std::max(-range.min, range.max - 1);
    // An overshoot this small is lost in rounding to 8 bits anyway.
    if (overshoot <= 0.5 / UINT8_MAX) return;
    if (overshoot > max_overshoot ||
        std::sqrt(range.clamped_squares / range.squares) > max_clamped_share) {
        refuse_range(range, "a picture holds 0 to 1");
    }
}

}  // namespace

PictureRows rows_of_array(const HostArray& array, int min_bits, int max_bits) {
    const ValueRange range = value_range_of(array);
    const bool has_levels = is_integer(array.dtype()) && (range.min < 0 || range.max > 1);
    const int bits = has_levels && range.max > UINT8_MAX ? max_bits : min_bits;
    const int white = (1 << bits) - 1;
    if (!has_levels) {
        require_unit_range(range);
    } else if (range.min < 0 || range.max > white) {
        refuse_range(range,
                     format_text("a picture of {} bits holds the integers 0 to {}", bits, white));
    }

    const Shape& shape = array.shape();
    const PictureLayout layout{shape[0], shape[1], shape.size() == 3 ? shape[2] : 1, bits / 8};
    const auto fill = [&array, layout, has_levels, white](int64_t y, std::span<uint8_t> samples) {
        const int64_t count = layout.width * layout.channels;
        auto sample = samples.begin();
        visit_real_values(array, [&](auto values) {
            for (const auto element : values.subspan(y * count, count)) {
                const auto value = static_cast<double>(element);
                const auto level =
                    std::lround(has_levels ? value : white * std::clamp(value, 0.0, 1.0));
                if (layout.sample_bytes == 2) *sample++ = static_cast<uint8_t>(level >> 8);
                *sample++ = static_cast<uint8_t>(level);
            }
        });
    };
    return {layout, fill};
}

}  // namespace runnel
