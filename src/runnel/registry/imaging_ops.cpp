#include <algorithm>
#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/registry/op_declarations.hpp"
#include "runnel/solvers/mri.hpp"
#include "runnel/solvers/tomography.hpp"

namespace runnel {
namespace {

OpResult run_mri(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    const MriOptions chosen{
        options.list<int64_t>("shape"),   options.list<double>("fov"),
        options.get<MriMethod>("method"), in.size() > 2 ? std::optional(in[2]) : std::nullopt,
        options.find<double>("lambda"),   options.get<MriPenalty>("penalty"),
        options.get<int>("iterations"),   options.get<double>("tol")};
    const MriResult made = mri(device, in[0], in[1], chosen);
    OpResult result = result_of({made.image, evaluate(device, abs(made.image))});
    if (chosen.method == MriMethod::cg) {
        result.arrays.push_back(scalar_array(device, made.residual));
        result.arrays.push_back(scalar_array(device, static_cast<int32_t>(made.iterations)));
    }
    if (in[1].dtype() == DType::complex128)
        result.notes.emplace_back(
            "mri works in single precision, so its complex128 data are rounded");
    if (made.reach < 0.25 || made.reach > 1.5) {
        result.notes.push_back(format_text(
            "k reaches {:.3g} of the image's highest frequency; k is in cycles across the field of "
            "view, unless the fov is given in the inverse of its unit",
            made.reach));
    }
    return result;
}

OpResult in_single_precision(const char* op, const Array& given, const Array& made) {
    OpResult result = result_of({made});
    if (given.dtype() == DType::float64) {
        result.notes.push_back(
            format_text("{} works in single precision, so its float64 input is rounded", op));
    }
    return result;
}

/// The share of the image's absolute sum that lies outside the circle that all angles see.
double share_in_corners(Device& device, const Array& image, int64_t detectors) {
    const HostArray pixels = download(device, as_dtype(device, image, DType::float32));
    const int64_t height = image.shape()[0];
    const int64_t width = image.shape()[1];
    const float* pixel = pixels.values<float>().data();
    double outside = 0;
    double total = 0;
    for (int64_t y = -(height / 2); y < height - height / 2; ++y) {
        for (int64_t x = -(width / 2); x < width - width / 2; ++x, ++pixel) {
            total += std::abs(*pixel);
            if (4 * (x * x + y * y) > detectors * detectors) outside += std::abs(*pixel);
        }
    }
    return total == 0 ? 0 : outside / total;
}

void require_whole_view(Device& device, const Array& image, std::span<const double> degrees,
                        int64_t detectors) {
    constexpr double negligible_share = 1e-3;
    const auto is_along_an_axis = [](double angle) { return std::fmod(angle, 90) == 0; };
    if (std::ranges::all_of(degrees, is_along_an_axis)) return;
    const double share = share_in_corners(device, image, detectors);
    if (share <= negligible_share) return;
    throw_input_error(
        "radon: {:.2g}% of the image lies in its corners, which some angles miss; set detectors to "
        "{} to see all of it, or to {} to cut them off",
        100 * share, std::ceil(std::hypot(image.shape()[0], image.shape()[1])) + 2, detectors);
}

OpResult run_radon(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    const std::optional<int> count = options.find<int>("angles");
    if (count && in.size() > 1)
        throw_input_error("radon: give the angles as a count or as degrees, not both");
    const RadonOptions chosen{options.find<int>("detectors"),
                              options.get<Interpolation>("interpolation")};
    const std::vector<double> degrees =
        in.size() > 1 ? download_angles(device, "radon", in[1]) : even_angles(count.value_or(180));
    const Array sinogram = radon(device, in[0], degrees, chosen);
    if (!chosen.detectors) require_whole_view(device, in[0], degrees, sinogram.shape()[0]);
    return in_single_precision("radon", in[0], sinogram);
}

OpResult run_iradon(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    const IradonOptions chosen{
        options.find<int>("size"),           options.get<IradonMethod>("method"),
        options.get<IradonFilter>("filter"), options.get<int>("iterations"),
        options.get<bool>("nonnegative"),    options.get<Interpolation>("interpolation")};
    const int64_t columns = in[0].shape().size() == 2 ? std::max<int64_t>(1, in[0].shape()[1]) : 1;
    const std::vector<double> degrees =
        in.size() > 1 ? download_angles(device, "iradon", in[1]) : even_angles(columns);
    return in_single_precision("iradon", in[0], iradon(device, in[0], degrees, chosen));
}

}  // namespace

std::vector<Op> imaging_ops() {
    const OpInput degrees =
        vector_input("degrees", "The angles; default: evenly from 0 up to 180", false);
    const OptionSpec interpolation = choice_option("interpolation", {"auto", "texture", "exact"});
    return {
        {"mri",
         "An image from samples anywhere in k-space",
         {{"trajectory", "Rows of kx, ky and perhaps kz, in cycles across the field of view"},
          {"data", "A complex number for each, or rows of real and imaginary parts"},
          vector_input("weights", "One for each sample", false)},
         {"image", "magnitude", "residual", "iterations"},
         {{"shape", "The image's sides, as in 128,128; default: to suit k", OptionType::integers},
          {"fov", "The field of view, in the inverse of k's unit; default 1", OptionType::reals,
           std::vector{1.0}},
          choice_option("method", "cg, gridding, or direct for F^H d alone",
                        {"cg", "direct", "gridding"}),
          {"lambda", "The penalty's weight; default: samples / 1000", OptionType::real},
          choice_option("penalty", "W: gradient or identity", {"gradient", "identity"}),
          integer_option("iterations", "The most that cg takes", MriOptions{}.max_iterations),
          {"tol", "The relative residual at which it stops", OptionType::real,
           MriOptions{}.tolerance}},
         run_mri},
        {"radon",
         "Parallel-beam projections: a sinogram of detectors by angles",
         {{"image", "Two axes", true, OpInput::Kind::grey}, degrees},
         {"sinogram"},
         {{"angles", "How many, evenly from 0 up to 180 degrees; default 180", OptionType::integer},
          {"detectors", "How many, a pixel apart; default: the longer side", OptionType::integer},
          interpolation},
         run_radon},
        {"iradon",
         "An image from its sinogram",
         {{"sinogram", "Detectors by angles", true, OpInput::Kind::grey}, degrees},
         {"image"},
         {{"size", "The image's side; default: the number of detectors", OptionType::integer},
          choice_option("method", "fbp (filtered back-projection) or sirt", {"fbp", "sirt"}),
          choice_option("filter", "Of fbp: ramp, shepp-logan, hann or none",
                        {"ramp", "shepp-logan", "hann", "none"}),
          integer_option("iterations", "Of sirt", IradonOptions{}.iterations),
          flag_option("nonnegative", "Keep the image at 0 or above"),
          interpolation},
         run_iradon}};
}

}  // namespace runnel
