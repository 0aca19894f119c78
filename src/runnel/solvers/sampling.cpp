#include "runnel/solvers/sampling.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/reductions.hpp"

namespace runnel {
namespace {

constexpr int64_t tile_side = 64;
constexpr int64_t samples_held = 16;
/// The max samples in a slice, which one group sums in floats in one launch.
constexpr int64_t longest_slice = 2048;

Array steps_of(Device& device, const Array& k, const Shape& image, std::array<double, 3> voxel) {
    for (size_t axis = 0; axis < 3; ++axis)
        voxel[axis] /= static_cast<double>(sides_of(image)[axis]);
    return ArrayKernel(device, "solvers/sample_steps.glsl")
        .gather("k", k)
        .set("axes", k.shape()[1])
        .set("voxel", voxel)
        .each(DType::uint32, {k.shape()[0], 3});
}

}  // namespace

std::array<int64_t, 3> sides_of(const Shape& shape) {
    return {shape.back(), shape[shape.size() - 2], shape.size() == 3 ? shape[0] : 1};
}

Sampling::Sampling(Device& device, const Array& k, Shape image, std::array<double, 3> fov)
    : device_(device), image_(std::move(image)), steps_(steps_of(device, k, image_, fov)) {}

Shape Sampling::grid() const {
    Shape doubled = image_;
    for (int64_t& side : doubled) side *= 2;
    return doubled;
}

std::vector<int> Sampling::axes() const {
    return image_.size() == 3 ? std::vector{0, 1, 2} : std::vector{0, 1};
}

ArrayKernel Sampling::kernel(const char* path) const {
    ArrayKernel made(device_, path);
    made.set("size", sides_of(image_)).set("grid", sides_of(grid()));
    return made;
}

Array fourier_sum(const Sampling& sampling, const Array& data, const Shape& shape) {
    Device& device = sampling.device();
    const auto [width, height, depth] = sides_of(shape);
    const int64_t tiles = ceil_div(width, tile_side) * ceil_div(height * depth, tile_side);
    const int64_t enough_groups = device.engine().capabilities().software ? 8 : 2048;
    const int64_t slices =
        std::clamp<int64_t>(enough_groups / tiles, 1, ceil_div(sampling.count(), 256));
    const int64_t slice_samples =
        std::min(longest_slice, round_up(ceil_div(sampling.count(), slices), samples_held));

    const auto sum_from = [&](int64_t first_sample) {
        const Array sums =
            device.engine().allocate_pooled(DType::complex64, {slices, element_count(shape)});
        ArrayKernel(device, "solvers/fourier_sum.comp")
            .gather("steps", sampling.steps())
            .gather("data", data)
            .scatter("sums", sums)
            .set("size", sides_of(shape))
            .set("origin",
                 std::array{sides_of(shape)[0] / 2, sides_of(shape)[1] / 2, sides_of(shape)[2] / 2})
            .set("first_sample", first_sample)
            .set("slice_samples", slice_samples)
            .run(slices * tiles, 2 * slice_samples);
        device.engine().flush();
        return (slices == 1 ? sums : sum(device, sums, 0)).reshaped(shape);
    };
    const int64_t round = slices * slice_samples;
    Array total = sum_from(0);
    for (int64_t first = round; first < sampling.count(); first += round) {
        total = evaluate(device, total + sum_from(first));
    }
    return total;
}

}  // namespace runnel
