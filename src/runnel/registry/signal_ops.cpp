#include <numeric>

#include "runnel/ops/signal/convolve.hpp"
#include "runnel/ops/signal/fft.hpp"
#include "runnel/ops/signal/filters.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {
namespace {

/// Unless the options name axes, this transforms the last `axes` axes, or all if that is 0.
template <auto function, size_t axes>
OpResult run_fft(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    std::vector<int> chosen =
        axes == 1 ? std::vector{options.find<int>("axis").value_or(-1)} : options.list<int>("axes");
    if (chosen.empty()) {
        chosen.resize(axes == 0 ? in[0].shape().size() : axes);
        std::iota(chosen.begin(), chosen.end(), -static_cast<int>(chosen.size()));
    }
    return result_of({function(device, in[0], chosen, options.find<int>("n"))});
}

template <auto function>
void add_ffts(std::vector<Op>& ops, const std::string& name, const std::string& help) {
    const OpInput input{"a", "An array; other axes are a batch", true, OpInput::Kind::complex};
    const OptionSpec length{"n", "The transform's length along its last axis; it crops or pads",
                            OptionType::integer};
    const OptionSpec axes{"axes", "The axes to transform, as in 0,1", OptionType::axes};
    const auto add = [&](const char* suffix, const std::string& summary, const OptionSpec& along,
                         decltype(Op::run) run) {
        ops.push_back({name + suffix, summary, {input}, {"result"}, {along, length}, run});
    };
    add("", help + " along one axis", axis_option(), run_fft<function, 1>);
    add("2", "The same along the last two axes", axes, run_fft<function, 2>);
    add("n", "The same along every axis", axes, run_fft<function, 0>);
}

OpResult run_convolve(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    return result_of({convolve(device, in[0], in[1], options.get<ConvolveMode>("mode"),
                               options.get<ConvolveMethod>("method"))});
}

FilterOptions filter_options(const Options& options) {
    return {options.get<FilterEdge>("mode"), options.list<int>("axes")};
}

Op filter(std::string name, std::string help, OptionSpec own, decltype(Op::run) run) {
    return {std::move(name),
            std::move(help),
            {vector_input("a", "A signal, picture or volume")},
            {"result"},
            {std::move(own),
             choice_option("mode", "Past the edges: reflect, nearest, wrap, mirror or constant",
                           {filter_edge_names.begin(), filter_edge_names.end()}),
             {"axes", "The axes to filter; default: all", OptionType::axes}},
            run};
}

}  // namespace

std::vector<Op> signal_ops() {
    std::vector<Op> ops;
    add_ffts<fftn>(ops, "fft", "The Fourier transform");
    add_ffts<ifftn>(ops, "ifft", "The inverse transform");
    add_ffts<rfftn>(ops, "rfft", "Half the transform of real numbers");
    add_ffts<irfftn>(ops, "irfft", "Real numbers from half their transform");
    ops.push_back({"convolve",
                   "Convolve two signals or two matrices",
                   {vector_input("a", "One or two axes"),
                    {"kernel", "As many axes", true, OpInput::Kind::kernel}},
                   {"result"},
                   {choice_option("mode", {"full", "same", "valid"}),
                    choice_option("method", {"auto", "direct", "separable", "fft"})},
                   run_convolve});
    ops.push_back(filter(
        "gaussian", "Blur", {"sigma", "The standard deviation, in cells", OptionType::real, 1.0},
        [](Device& device, OpInputs in, const Options& options, Backend) {
            return result_of(
                {gaussian(device, in[0], options.get<double>("sigma"), filter_options(options))});
        }));
    ops.push_back(filter("sobel", "A smoothed derivative", axis_option(),
                         [](Device& device, OpInputs in, const Options& options, Backend) {
                             return result_of(
                                 {sobel(device, in[0], options.find<int>("axis").value_or(-1),
                                        filter_options(options))});
                         }));
    ops.push_back(filter("median", "The median of the box around each cell",
                         integer_option("size", "The box's side", 3),
                         [](Device& device, OpInputs in, const Options& options, Backend) {
                             return result_of({median(device, in[0], options.get<int>("size"),
                                                      filter_options(options))});
                         }));
    return ops;
}

}  // namespace runnel
