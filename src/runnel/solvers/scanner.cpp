#include "runnel/solvers/scanner.hpp"

#include <cmath>
#include <numbers>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/linalg/transpose.hpp"

namespace runnel {
namespace {

Array of_angles(Device& device, double (*function)(double), std::span<const double> degrees) {
    std::vector<float> values;
    values.reserve(degrees.size());
    for (const double angle : degrees)
        values.push_back(static_cast<float>(function(angle * (std::numbers::pi / 180))));
    return device.engine().constants().array_of(device, {{std::ssize(values)}, values});
}

}  // namespace

Scanner::Scanner(Device& device, std::span<const double> degrees, int64_t detectors,
                 Interpolation interpolation)
    : device_(device),
      cosines_(of_angles(
          device, [](double x) { return std::cos(x); }, degrees)),
      sines_(of_angles(
          device, [](double x) { return std::sin(x); }, degrees)),
      detectors_(detectors),
      interpolation_(interpolation) {}

Array Scanner::sum_along(ArrayKernel& kernel, const Array& rows, const Shape& shape,
                         int64_t terms) const {
    const int64_t height = rows.shape()[0];
    const int64_t width = rows.shape()[1];
    const bool fits = std::max(width + 2, height) <= device_.engine().limits().texture_size &&
                      rows.bytes() <= device_.engine().limits().storage_block_bytes;
    if (interpolation_ == Interpolation::texture && !fits) {
        throw_input_error("{} values are too many for a texture here; use exact interpolation",
                          describe(rows.shape()));
    }
    std::shared_ptr<gl::Image> texture;
    if (interpolation_ == Interpolation::texture ||
        (interpolation_ == Interpolation::automatic && fits &&
         !device_.engine().capabilities().software)) {
        texture = device_.engine().pool().take_image(static_cast<int>(width + 2),
                                                     static_cast<int>(height));
        device_.engine()
            .kernel("solvers/rows.frag")
            .draw(*texture, {{"values", reads(unpack(device_, rows))}, {"row_length", width}});
        kernel.sample("rows", *texture);
    } else {
        kernel.gather("rows", rows);
    }
    return kernel.slot("TEXTURE", flag(texture != nullptr))
        .gather("cosines", cosines_)
        .gather("sines", sines_)
        .set("row_length", width)
        .each(DType::float32, shape, terms + 8);
}

Array Scanner::project(const Array& image) const {
    const auto crossing = [&](const Array& rows, bool transposed) {
        ArrayKernel kernel(device_, "solvers/project.glsl");
        kernel.set("row_count", rows.shape()[0])
            .set("detectors", detectors_)
            .set("transposed", transposed);
        return sum_along(kernel, rows, {cosines_.size(), detectors_}, rows.shape()[0]);
    };
    return evaluate(device_,
                    crossing(image, false) + crossing(transpose(device_, image).array, true));
}

Array Scanner::back_project(const Array& projections, int64_t side) const {
    ArrayKernel kernel(device_, "solvers/back_project.glsl");
    return sum_along(kernel.set("side", side), projections, {side, side}, cosines_.size());
}

}  // namespace runnel
