#include "runnel/core/fail.hpp"
#include "runnel/ops/linalg/matmul.hpp"
#include "runnel/ops/primitives/histogram.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {
namespace {

template <auto function>
constexpr bool takes_backend =
    std::is_invocable_v<decltype(function), Device&, Expr, std::optional<int>, Backend>;

template <auto function>
OpResult run_along_axis(Device& device, const Expr& input, const Options& options,
                        [[maybe_unused]] Backend backend) {
    const std::optional<int> axis = options.find<int>("axis");
    if constexpr (takes_backend<function>) {
        return result_of({function(device, input, axis, backend)}, backend);
    } else {
        return result_of({function(device, input, axis)});
    }
}

template <auto function>
Op along_axis(const char* name, const char* help) {
    return {.name = name,
            .help = help,
            .inputs = {vector_input("a", "An array")},
            .outputs = {"result"},
            .options = {axis_option("Along this axis; default: over all elements")},
            .run =
                [](Device& device, OpInputs in, const Options& options, Backend backend) {
                    return run_along_axis<function>(device, in[0], options, backend);
                },
            .has_fragment_form = takes_backend<function>,
            .run_fused = run_along_axis<function>};
}

OpResult run_dot(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    const std::optional<int> axis = options.find<int>("axis");
    const size_t axes = std::max(in[0].shape().size(), in[1].shape().size());
    if (axis || axes < 2) return result_of({dot(device, in[0], in[1], axis)});
    if (axes > 2) throw_input_error("dot: for more than two axes, give an axis, or use matmul");
    const auto [product, form] = matmul(device, in[0], in[1]);
    return {{product}, std::string(name_of(form))};
}

OpResult run_histogram(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    const std::vector<double> ends = options.list<double>("range");
    const std::optional<int> bins = options.find<int>("bins");
    if (!ends.empty() && ends.size() != 2)
        throw_input_error("histogram: a range is two numbers, LOW,HIGH");
    if (in.size() > 1 && (bins || !ends.empty()))
        throw_input_error("histogram: give edges, or bins and a range, not both");
    const auto range = ends.empty() ? std::nullopt : std::optional(std::array{ends[0], ends[1]});
    const auto [counts, edges] = in.size() > 1 ? histogram(device, in[0], in[1])
                                               : histogram(device, in[0], bins.value_or(10), range);
    return result_of({counts, edges});
}

}  // namespace

std::vector<Op> reduction_ops() {
    return {along_axis<sum>("sum", "The sum"),
            along_axis<mean>("mean", "The mean"),
            along_axis<amin>("min", "The least element, or a NaN"),
            along_axis<amax>("max", "The greatest element, or a NaN"),
            along_axis<argmin>("argmin", "The index of the least element"),
            along_axis<argmax>("argmax", "The index of the greatest element"),
            along_axis<norm>("norm", "The 2-norm"),
            {"dot",
             "The dot product; of matrices with no axis, their product",
             {vector_input("a", "An array"), vector_input("b", "An array")},
             {"result"},
             {axis_option("Sum the products along this axis")},
             run_dot},
            along_axis<cumsum>("cumsum", "Running sums"),
            {"histogram",
             "Count the values in each bin",
             {vector_input("a", "The values"),
              vector_input("edges", "The bins' edges, in place of even ones", false)},
             {"counts", "edges"},
             {{"bins", "How many; default 10", OptionType::integer},
              {"range", "LOW,HIGH; default: that of the values", OptionType::reals}},
             run_histogram}};
}

}  // namespace runnel
