#include <numeric>

#include "runnel/ops/signal/convolve.hpp"
#include "runnel/ops/signal/fft.hpp"
#include "runnel/ops/signal/filters.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {
namespace {

/// It transforms the last `axes` axes by default; with 0, all.
template <auto function, size_t axes>
OpResult run_fft(Device& device, OpInputs in, const OptionValues& options, Backend /*backend*/) {
    std::vector<int> chosen = axes == 1 ? std::vector{whole_number_of(options, "axis").value_or(-1)}
                                        : whole_numbers_of(options, "axes");
    if (chosen.empty()) {
        chosen.resize(axes == 0 ? in[0].shape().size() : axes);
        std::iota(chosen.begin(), chosen.end(), -static_cast<int>(chosen.size()));
    }
    return result_of({function(device, in[0], chosen, whole_number_of(options, "n"))});
}

template <auto function>
void add_ffts(std::vector<Op>& ops, const std::string& name, const std::string& help,
              OpInput::Kind kind) {
    const OpInput input{"a", "An array; other axes are a batch", true, kind};
    const OpOption length =
        list_option("n", "The transform's length along its last axis; it crops or pads");
    const OpOption axes = list_option("axes", "The axes to transform, as in 0,1");
    ops.push_back({name,
                   help + " along one axis",
                   {input},
                   {"result"},
                   {list_option("axis", "Along this axis; default: the last"), length},
                   run_fft<function, 1>,
                   false});
    ops.push_back({name + "2",
                   "The same along the last two axes",
                   {input},
                   {"result"},
                   {axes, length},
                   run_fft<function, 2>,
                   false});
    ops.push_back({name + "n",
                   "The same along every axis",
                   {input},
                   {"result"},
                   {axes, length},
                   run_fft<function, 0>,
                   false});
}

OpResult run_convolve(Device& device, OpInputs in, const OptionValues& options,
                      Backend /*backend*/) {
    const auto mode =
        static_cast<ConvolveMode>(choice_of(options, "mode", {"full", "same", "valid"}));
    const auto method = static_cast<ConvolveMethod>(
        choice_of(options, "method", {"auto", "direct", "separable", "fft"}));
    return result_of({convolve(device, in[0], in[1], mode, method)});
}

FilterOptions filter_options(const OptionValues& options) {
    const size_t edge =
        choice_of(options, "mode", {filter_edge_names.begin(), filter_edge_names.end()});
    return {static_cast<FilterEdge>(edge), whole_numbers_of(options, "axes")};
}

Op filter(std::string name, std::string help, OpOption own, decltype(Op::run) run) {
    return {std::move(name),
            std::move(help),
            {vector_input("a", "A signal, picture or volume")},
            {"result"},
            {std::move(own),
             {"mode", "Past the edges: reflect, nearest, wrap, mirror or constant",
              std::string("reflect")},
             list_option("axes", "The axes to filter; default: all")},
            run,
            false};
}

}  // namespace

std::vector<Op> signal_ops() {
    std::vector<Op> ops;
    add_ffts<fftn>(ops, "fft", "The Fourier transform", OpInput::Kind::complex);
    add_ffts<ifftn>(ops, "ifft", "The inverse transform", OpInput::Kind::complex);
    add_ffts<rfftn>(ops, "rfft", "Half the transform of real numbers", OpInput::Kind::complex);
    add_ffts<irfftn>(ops, "irfft", "Real numbers from half their transform",
                     OpInput::Kind::complex);
    ops.push_back({"convolve",
                   "Convolve two signals or two matrices",
                   {vector_input("a", "One or two axes"),
                    {"kernel", "As many axes", true, OpInput::Kind::kernel}},
                   {"result"},
                   {{"mode", "full, same or valid", std::string("full")},
                    {"method", "auto, direct, separable or fft", std::string("auto")}},
                   run_convolve,
                   false});
    ops.push_back(filter("gaussian", "Blur", {"sigma", "The standard deviation, in cells", 1.0},
                         [](Device& device, OpInputs in, const OptionValues& options, Backend) {
                             return result_of(
                                 {gaussian(device, in[0], std::get<double>(options.at("sigma")),
                                           filter_options(options))});
                         }));
    ops.push_back(filter(
        "sobel", "A smoothed derivative", list_option("axis", "Along this axis; default: the last"),
        [](Device& device, OpInputs in, const OptionValues& options, Backend) {
            return result_of({sobel(device, in[0], whole_number_of(options, "axis").value_or(-1),
                                    filter_options(options))});
        }));
    ops.push_back(filter(
        "median", "The median of the box around each cell", {"size", "The box's side", 3.0},
        [](Device& device, OpInputs in, const OptionValues& options, Backend) {
            return result_of({median(device, in[0], whole_number_of(options, "size").value_or(0),
                                     filter_options(options))});
        }));
    return ops;
}

}  // namespace runnel
