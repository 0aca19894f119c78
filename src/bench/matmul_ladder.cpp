#include "bench/matmul_ladder.hpp"

#include <cmath>
#include <limits>

#include "bench/ceilings.hpp"
#include "bench/openblas.hpp"
#include "bench/problem.hpp"
#include "bench/timing.hpp"
#include "runnel/compute/transfer.hpp"

namespace runnel::bench {

MatmulLadder::MatmulLadder(Device& device, int64_t size)
    : device_(device),
      size_(size),
      a_(noise_array(device, {size, size}, 1)),
      b_(noise_array(device, {size, size}, 2)),
      a_on_device_(upload(device, a_)),
      b_on_device_(upload(device, b_)),
      checked_rows_(spread_indices(size, 34)),
      reference_(checked_rows_.size() * size) {
    const auto a = a_.values<float>();
    const auto b = b_.values<float>();
    for (int64_t k = 0; k < size; ++k) {
        double* sum = reference_.data();
        for (const int64_t row : checked_rows_) {
            const double left = a[row * size + k];
            for (const float right : b.subspan(k * size, size)) *sum++ += left * right;
        }
    }
}

Row MatmulLadder::measure_on_cpu() const {
    Row row = row_for("cpu");
    if (!openblas_is_installed()) {
        row.skipped = "OpenBLAS (libopenblas.so.0) is not installed";
        return row;
    }
    HostArray product(DType::float32, {size_, size_});
    const Work multiply = [&](int64_t times) {
        for (; times > 0; --times) openblas_multiply(a_, b_, product);
    };
    multiply(1);
    row.error = checked_error(row, product);
    row.rate = rate_for(median_seconds(multiply, warm_up_seconds(device_)));
    return row;
}

Row MatmulLadder::measure(const MatmulOptions& options) const {
    const Array product = device_.allocate(DType::float32, {size_, size_});
    // New memory may still hold the last rung's product.
    fill_with_zeros(product);
    const auto multiply_once = [&] {
        return matmul_into(device_, product, a_on_device_, b_on_device_, options);
    };
    Row row = row_for(name_of(multiply_once()));
    row.error = checked_error(row, download(device_, product));
    const Work multiply = [&](int64_t times) {
        for (; times > 0; --times) multiply_once();
        device_.finish();
    };
    row.rate = rate_for(median_seconds(multiply, warm_up_seconds(device_)));
    return row;
}

Row MatmulLadder::row_for(std::string_view variant) const {
    return {
        .benchmark = "matmul", .variant = std::string(variant), .size = size_, .unit = "GFLOP/s"};
}

double MatmulLadder::checked_error(const Row& row, const HostArray& product) const {
    Comparison comparison;
    const double* reference = reference_.data();
    for (const int64_t checked : checked_rows_) {
        for (const float value : product.values<float>().subspan(checked * size_, size_)) {
            comparison.add(value, *reference++);
        }
    }
    // Roundings add up as a random walk over the terms.
    const double walk = std::sqrt(static_cast<double>(size_));
    return comparison.checked_error(row, 2 * walk * std::numeric_limits<float>::epsilon());
}

double MatmulLadder::rate_for(double seconds) const {
    return 2 * std::pow(static_cast<double>(size_), 3) / seconds / 1e9;
}

void run_matmul(Device& device, const Settings& settings,
                const std::function<void(const Row&)>& report) {
    const MatmulLadder ladder(device, choose_size(device, settings, 4096, 256));
    const double ceiling = measure_fma(device).rate;
    const auto climb = [&](const MatmulOptions& options) {
        Row row = ladder.measure(options);
        row.share_of_ceiling = row.rate / ceiling;
        report(row);
    };
    if (settings.backend) return climb({.backend = *settings.backend});
    report(ladder.measure_on_cpu());
    for (const MatmulForm form : matmul_rungs) climb({.form = form});
}

}  // namespace runnel::bench
