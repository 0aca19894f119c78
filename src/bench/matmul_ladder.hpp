#pragma once

#include <array>

#include "bench/bench.hpp"
#include "runnel/core/host_array.hpp"
#include "runnel/ops/linalg/matmul.hpp"

namespace runnel::bench {

/// From the classic form to the fastest on a GPU.
inline constexpr std::array matmul_rungs{MatmulForm::fragment, MatmulForm::compute,
                                         MatmulForm::tiled, MatmulForm::tuned};

/// One square product of float32 matrices, to be made in several ways.
class MatmulLadder {
public:
    /// The device must outlive it.
    MatmulLadder(Device& device, int64_t side, int64_t terms);

    /// A skipped row if OpenBLAS is not installed.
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
    /// Those rows of the product.
    std::vector<double> reference_;
};

void run_matmul(Device& device, const Settings& settings, Report report);
/// The size is the number of terms.
void run_deep_matmul(Device& device, const Settings& settings, Report report);

}  // namespace runnel::bench
