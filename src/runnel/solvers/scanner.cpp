#include "runnel/solvers/scanner.hpp"

#include <numbers>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/linalg/transpose.hpp"

namespace runnel {
namespace {

Array of_angles(Device& device, const char* function, const Array& degrees) {
    const Expr radians = cast(degrees, DType::float64) * (std::numbers::pi / 180);
    return evaluate(device, cast(call(function, {radians}), DType::float32));
}

}  // namespace

Scanner::Scanner(Device& device, const Array& degrees, int64_t detectors,
                 Interpolation interpolation)
    : device_(device),
      cosines_(of_angles(device, "cos", degrees)),
      sines_(of_angles(device, "sin", degrees)),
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
    std::optional<gl::Image> texture;
    if (interpolation_ == Interpolation::texture ||
        (interpolation_ == Interpolation::automatic && fits &&
         !device_.engine().capabilities().software)) {
        texture.emplace(device_.engine().context(), width + 2, height, TextureSampling{},
                        gl::Channels::red);
        device_.engine()
            .kernel("solvers/rows.frag")
            .draw(*texture, {{"values", reads(unpack(device_, rows))}, {"row_length", width}});
        kernel.sample("rows", *texture);
    } else {
        kernel.gather("rows", rows);
    }
    return kernel.slot("TEXTURE", flag(texture.has_value()))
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
