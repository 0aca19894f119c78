#include "runnel/ops/signal/fft_butterfly.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "runnel/core/format.hpp"

namespace runnel {
namespace {

class ButterflyWriter {
public:
    /// The GLSL of some complex values.
    using Values = std::vector<std::string>;

    ButterflyWriter(DType dtype, std::vector<std::string>& statements)
        : dtype_(dtype), statements_(statements) {}

    /// Cooley and Tukey's scheme: transforms of interleaved parts, and then across them.
    Values transform(const Values& points) {
        const size_t count = points.size();
        if (count == 1) return points;
        if (count == 2) return {sum(points[0], points[1]), difference(points[0], points[1])};
        size_t parts = count % 4 == 0 && count > 4 ? 4 : 2;
        while (count % parts != 0) ++parts;
        if (parts == count) return transform_odd_prime(points);

        const size_t length = count / parts;
        std::vector<Values> spectra(parts);
        for (size_t index = 0; index < count; ++index)
            spectra[index % parts].push_back(points[index]);
        for (Values& part : spectra) part = transform(part);
        Values bins(count);
        for (size_t bin = 0; bin < length; ++bin) {
            Values across;
            for (size_t part = 0; part < parts; ++part)
                across.push_back(turned(spectra[part][bin], part * bin, count));
            across = transform(across);
            for (size_t part = 0; part < parts; ++part) bins[bin + part * length] = across[part];
        }
        return bins;
    }

private:
    /// Opposite points share a cosine and a sine, and so do opposite bins.
    Values transform_odd_prime(const Values& points) {
        const size_t count = points.size();
        Values sums{points[0]};
        Values differences{""};
        for (size_t index = 1; index <= count / 2; ++index) {
            sums.push_back(sum(points[index], points[count - index]));
            differences.push_back(difference(points[index], points[count - index]));
        }
        Values bins(count);
        bins[0] = declare(format_text("{}", fmt::join(sums, " + ")));
        for (size_t bin = 1; bin <= count / 2; ++bin) {
            Values even{points[0]};
            Values odd;
            for (size_t index = 1; index <= count / 2; ++index) {
                const long double angle = angle_of(index * bin % count, count);
                even.push_back(real_constant(std::cos(angle), dtype_) + " * " + sums[index]);
                odd.push_back(real_constant(std::sin(angle), dtype_) + " * " + differences[index]);
            }
            const std::string a = declare(format_text("{}", fmt::join(even, " + ")));
            const std::string b = declare(format_text("times_minus_i({})", fmt::join(odd, " + ")));
            bins[bin] = sum(a, b);
            bins[count - bin] = difference(a, b);
        }
        return bins;
    }

    static long double angle_of(size_t steps, size_t count) {
        return 2 * std::numbers::pi_v<long double> * steps / count;
    }

    /// The value times e^(-2 pi i steps / count).
    std::string turned(const std::string& value, size_t steps, size_t count) {
        if (steps == 0) return value;
        if (4 * steps == count) return declare("times_minus_i(" + value + ")");
        const long double angle = angle_of(steps, count);
        return declare(format_text("times({}, {}({}, {}))", value, info_of(dtype_).glsl,
                                   real_constant(std::cos(angle), dtype_),
                                   real_constant(-std::sin(angle), dtype_)));
    }

    std::string sum(const std::string& a, const std::string& b) { return declare(a + " + " + b); }
    std::string difference(const std::string& a, const std::string& b) {
        return declare(a + " - " + b);
    }

    std::string declare(const std::string& code) {
        std::string name = format_text("t{}", statements_.size());
        statements_.push_back(format_text("{} {} = {}", info_of(dtype_).glsl, name, code));
        return name;
    }

    DType dtype_;
    std::vector<std::string>& statements_;
};

}  // namespace

Butterfly butterfly_of(int64_t points, DType dtype) {
    Butterfly butterfly;
    ButterflyWriter::Values names;
    for (int64_t point = 0; point < points; ++point) {
        names.push_back(format_text("v{}", point));
        butterfly.parameters +=
            format_text("{}inout {} v{}", point == 0 ? "" : ", ", info_of(dtype).glsl, point);
    }
    const auto bins = ButterflyWriter(dtype, butterfly.statements).transform(names);
    for (int64_t point = 0; point < points; ++point)
        butterfly.statements.push_back(names[point] + " = " + bins[point]);
    return butterfly;
}

std::string real_constant(long double value, DType dtype) {
    const auto rounded = static_cast<double>(value);
    if (real_dtype(dtype) == DType::float32) return format_text("{:.9e}", rounded);
    const auto bits = std::bit_cast<uint64_t>(rounded);
    return format_text("rn_from_words({:#x}u, {:#x}u)", bits >> 32, bits & UINT32_MAX);
}

}  // namespace runnel
