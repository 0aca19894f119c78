#pragma once

#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/solvers/tomography.hpp"

namespace runnel {

/// Projects and back-projects float32 arrays. Its projections have a row for each angle.
class Scanner {
public:
    Scanner(Device& device, std::span<const double> degrees, int64_t detectors,
            Interpolation interpolation);

    Array project(const Array& image) const;
    /// Each pixel gets its mean over the angles, within the circle that all of them see.
    Array back_project(const Array& projections, int64_t side) const;

private:
    Array sum_along(ArrayKernel& kernel, const Array& rows, const Shape& shape,
                    int64_t terms) const;

    Device& device_;
    Array cosines_;
    Array sines_;
    int64_t detectors_;
    Interpolation interpolation_;
};

}  // namespace runnel
