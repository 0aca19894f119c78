#include "bench/problem.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel::bench {

int64_t choose_size(const Device& device, const Settings& settings, int64_t on_gpu,
                    int64_t in_software) {
    const int64_t size =
        settings.size.value_or(device.engine().capabilities().software ? in_software : on_gpu);
    if (size < 1) throw_input_error("a benchmark's size must be at least 1, not {}", size);
    return size;
}

bool skips(const Settings& settings, Row row, Report report) {
    if (settings.backend != Backend::fragment) return false;
    row.skipped = "it has no fragment form";
    report(row);
    return true;
}

// The SplitMix64 generator, which can jump to any index.
float noise(int64_t index, uint32_t seed) {
    uint64_t bits = (static_cast<uint64_t>(index) + (uint64_t{seed} << 48)) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return static_cast<float>(static_cast<int32_t>(bits >> 40)) * 0x1p-23F - 1;
}

HostArray noise_array(const Device& device, const Shape& shape, uint32_t seed) {
    const int64_t bytes = element_count(shape) * size_of(DType::float32);
    if (bytes > largest_buffer_bytes(device.engine().capabilities())) {
        throw_input_error(
            "the benchmark needs an array of {}, which takes {}; this device allows {}",
            describe(shape), describe_bytes(bytes),
            describe_bytes(largest_buffer_bytes(device.engine().capabilities())));
    }
    HostArray array(DType::float32, shape);
    int64_t index = 0;
    for (float& value : array.values<float>()) value = noise(index++, seed);
    return array;
}

std::vector<int64_t> spread_indices(int64_t count, int64_t max_count) {
    std::vector<int64_t> indices(std::min(count, max_count));
    for (int64_t place = 1; place < std::ssize(indices); ++place) {
        indices[place] = place * (count - 1) / (std::ssize(indices) - 1);
    }
    return indices;
}

void Comparison::add(double result, double reference) {
    const double difference = std::abs(result - reference);
    largest_difference_ = std::isnan(difference) ? std::numeric_limits<double>::infinity()
                                                 : std::max(largest_difference_, difference);
    largest_reference_ = std::max(largest_reference_, std::abs(reference));
}

double Comparison::error() const {
    return largest_difference_ / (largest_reference_ > 0 ? largest_reference_ : 1);
}

double Comparison::checked_error(const Row& row, double tolerance) const {
    if (error() > tolerance) {
        throw_run_error("{} ({}, size {}) gave a wrong result: its error is {:.1e}, above {:.1e}",
                        row.benchmark, row.variant, row.size, error(), tolerance);
    }
    return error();
}

}  // namespace runnel::bench
