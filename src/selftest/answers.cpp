#include "selftest/answers.hpp"

#include <cmath>
#include <complex>
#include <limits>
#include <random>

namespace runnel::selftest {
namespace {

constexpr double infinite_error = std::numeric_limits<double>::infinity();

template <typename T>
Doubles widened(const HostArray& array) {
    return {array.values<T>().begin(), array.values<T>().end()};
}

}  // namespace

HostArray sample(DType dtype, const Shape& shape, double low, double high, unsigned seed) {
    std::mt19937_64 engine(seed);
    const auto draw = [&] {
        return low + (high - low) * static_cast<double>(engine() >> 11U) * 0x1p-53;
    };
    HostArray array(dtype, shape);
    if (dtype == DType::float32) {
        for (float& value : array.values<float>()) value = static_cast<float>(draw());
    } else if (dtype == DType::int32) {
        for (int32_t& value : array.values<int32_t>())
            value = static_cast<int32_t>(std::floor(draw()));
    } else {
        std::ranges::generate(array.values<double>(), draw);
    }
    return array;
}

Doubles doubles_of(const HostArray& array) {
    switch (array.dtype()) {
        case DType::float32: return widened<float>(array);
        case DType::float64: return widened<double>(array);
        case DType::int32: return widened<int32_t>(array);
        case DType::uint32: return widened<uint32_t>(array);
        default: break;
    }
    Doubles parts;
    for (const std::complex<float> value : array.values<std::complex<float>>())
        parts.insert(parts.end(), {value.real(), value.imag()});
    return parts;
}

double relative_error(std::span<const double> found, std::span<const double> expected) {
    if (found.size() != expected.size()) return infinite_error;
    double difference = 0;
    double largest = std::numeric_limits<double>::min();
    for (size_t at = 0; at < found.size(); ++at) {
        if (std::isnan(found[at])) return infinite_error;
        difference = std::max(difference, std::abs(found[at] - expected[at]));
        largest = std::max(largest, std::abs(expected[at]));
    }
    return difference / largest;
}

double mismatches(std::span<const double> found, std::span<const double> expected) {
    if (found.size() != expected.size()) return infinite_error;
    double count = 0;
    for (size_t at = 0; at < found.size(); ++at) count += found[at] == expected[at] ? 0 : 1;
    return count;
}

double ulp_error(const HostArray& found, std::span<const long double> expected) {
    const Doubles values = doubles_of(found);
    if (values.size() != expected.size()) return infinite_error;
    const int digits = found.dtype() == DType::float32 ? std::numeric_limits<float>::digits
                                                       : std::numeric_limits<double>::digits;
    double error = 0;
    for (size_t at = 0; at < values.size(); ++at) {
        if (std::isnan(values[at])) return infinite_error;
        int exponent = 0;
        std::frexp(expected[at], &exponent);
        const long double ulps = std::ldexp(std::abs(values[at] - expected[at]), digits - exponent);
        error = std::max(error, static_cast<double>(ulps));
    }
    return error;
}

}  // namespace runnel::selftest
