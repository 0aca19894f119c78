#include "bench/matmul_ladder.hpp"

#include <cmath>
#include <limits>

#include "bench/ceilings.hpp"
#include "bench/openblas.hpp"
#include "bench/problem.hpp"
#include "bench/timing.hpp"
#include "runnel/compute/transfer.hpp"

namespace runnel::bench {

namespace {

void climb(Device& device, const MatmulLadder& ladder, std::optional<Backend> backend,
           Report report) {
    const double ceiling = measure_fma(device).rate;
    const auto measure = [&](const MatmulOptions& options) {
        Row row = ladder.measure(options);
        row.share_of_ceiling = row.rate / ceiling;
        report(row);
    };
    if (backend) return measure({.backend = *backend});
    report(ladder.measure_on_cpu());
    for (const MatmulForm form : matmul_rungs) measure({.form = form});
}

}  // namespace

MatmulLadder::MatmulLadder(Device& device, int64_t side, int64_t terms)
    : device_(device),
      side_(side),
      terms_(terms),
      a_(noise_array(device, {side, terms}, 1)),
      b_(noise_array(device, {terms, side}, 2)),
      a_on_device_(upload(device, a_)),
      b_on_device_(upload(device, b_)),
      checked_rows_(spread_indices(side, 34)),
      reference_(checked_rows_.size() * side) {
    const auto a = a_.values<float>();
    const auto b = b_.values<float>();
    for (int64_t k = 0; k < terms; ++k) {
        double* sum = reference_.data();
        for (const int64_t row : checked_rows_) {
            const double left = a[row * terms + k];
            for (const float right : b.subspan(k * side, side)) *sum++ += left * right;
        }
    }
}

Row MatmulLadder::measure_on_cpu() const {
    Row row = row_for("cpu");
    if (!openblas_is_installed()) {
        row.skipped = "OpenBLAS (libopenblas.so.0) is not installed";
        return row;
    }
    HostArray product(DType::float32, {side_, side_});
    const Work multiply = [&] { openblas_multiply(a_, b_, product); };
    multiply();
    row.error = checked_error(row, product);
    row.rate = rate_for(median_seconds(device_, multiply, [] {}));
    return row;
}

Row MatmulLadder::measure(const MatmulOptions& options) const {
    const Array product = device_.allocate(DType::float32, {side_, side_});
    // New memory may still hold the previous form's product, which would hide a wrong result.
    fill_with_zeros(product);
    const auto multiply_once = [&] {
        return matmul_into(device_, product, a_on_device_, b_on_device_, options);
    };
    Row row = row_for(name_of(multiply_once()));
    row.error = checked_error(row, download(device_, product));
    row.rate = rate_for(median_seconds(device_, multiply_once));
    return row;
}

Row MatmulLadder::row_for(std::string_view variant) const {
    return {
        .benchmark = "matmul", .variant = std::string(variant), .size = terms_, .unit = "GFLOP/s"};
}

double MatmulLadder::checked_error(const Row& row, const HostArray& product) const {
    Comparison comparison;
    const double* reference = reference_.data();
    for (const int64_t checked : checked_rows_) {
        for (const float value : product.values<float>().subspan(checked * side_, side_)) {
            comparison.add(value, *reference++);
        }
    }
    // Roundings add up as a random walk over the terms.
    const double walk = std::sqrt(static_cast<double>(terms_));
    return comparison.checked_error(row, 2 * walk * std::numeric_limits<float>::epsilon());
}

double MatmulLadder::rate_for(double seconds) const {
    return 2 * static_cast<double>(side_ * side_ * terms_) / seconds / 1e9;
}

void run_matmul(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 4096, 256);
    climb(device, MatmulLadder(device, side, side), settings.backend, report);
}

void run_deep_matmul(Device& device, const Settings& settings, Report report) {
    const MatmulLadder ladder(device, 64, choose_size(device, settings, 1'000'000, 4096));
    climb(device, ladder, settings.backend.value_or(Backend::automatic), [&](Row row) {
        row.benchmark = "matmul-deep";
        report(row);
    });
}

}  // namespace runnel::bench
