#pragma once

#include <array>

#include "bench/bench.hpp"
#include "runnel/core/host_array.hpp"
#include "runnel/ops/linalg/matmul.hpp"

namespace runnel::bench {

/// The forms of matmul, from the classic fragment shader to the fastest on a GPU.
inline constexpr std::array matmul_rungs{MatmulForm::fragment, MatmulForm::compute,
                                         MatmulForm::tiled, MatmulForm::tuned};

/// One square product of float32 matrices, which is checked and timed in each form.
class MatmulLadder {
public:
    /// The device must outlive the ladder. `terms` is the length of the inner axis.
    MatmulLadder(Device& device, int64_t side, int64_t terms);

    /// Times OpenBLAS. The row is skipped if that is not installed.
    Row measure_on_cpu() const;
    /// `options` choose the back end, form or tiles. The row is named after the form that ran.
    Row measure(const MatmulOptions& options) const;

private:
    Row row_for(std::string_view variant) const;
    double checked_error(const Row& row, const HostArray& product) const;
    double rate_for(double seconds) const;

    Device& device_;
    int64_t side_;
    int64_t terms_;
    HostArray a_;
    HostArray b_;
    Array a_on_device_;
    Array b_on_device_;
    std::vector<int64_t> checked_rows_;
    /// The checked rows of the product, in float64.
    std::vector<double> reference_;
};

void run_matmul(Device& device, const Settings& settings, Report report);
/// Times a 64x64 product. The size is the number of terms in each sum.
void run_deep_matmul(Device& device, const Settings& settings, Report report);

}  // namespace runnel::bench
