#include "runnel/core/fail.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/primitives/sorting.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {
namespace {

int axis_of(const Options& options) {
    return options.find<int>("axis").value_or(-1);
}

OpResult counted(const Groups& groups) {
    return {{groups.keys, groups.values, groups.count}, "compute", groups.count};
}

OpResult run_sort(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    if (in.size() == 1) return result_of({sort(device, in[0], axis_of(options))});
    const auto [keys, values] = sort_by_key(device, in[0], in[1], axis_of(options));
    return result_of({keys, values});
}

OpResult run_compress(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    const std::optional<int> axis = options.find<int>("axis");
    if (axis.value_or(0) != 0)
        throw_input_error("compress: it chooses along axis 0 alone, not {}", axis.value_or(0));
    const auto [values, count] = compress(device, in[0], in[1], axis.has_value());
    return {{values, count}, "compute", count};
}

OpResult run_reduce_by_key(Device& device, OpInputs in, const Options& options,
                           Backend /*backend*/) {
    const auto reduction = options.get<Reduction>("reduce");
    return counted(
        reduce_by_key(device, in[0], in[1], reduction, options.get<bool>("consecutive")));
}

}  // namespace

std::vector<Op> ordering_ops() {
    const OpInput keys = vector_input("keys", "An array");
    return {
        {"sort",
         "Sort, stably and with NaNs last",
         {keys, vector_input("values", "Moved with their keys", false)},
         {"keys", "values"},
         {axis_option()},
         run_sort},
        {"argsort",
         "The indices that would sort it, stably",
         {keys},
         {"result"},
         {axis_option()},
         [](Device& device, OpInputs in, const Options& options, Backend) {
             return result_of({argsort(device, in[0], axis_of(options))});
         }},
        {"searchsorted",
         "Where values would go in a sorted array",
         {vector_input("sorted", "A vector in rising order"), vector_input("values", "An array")},
         {"result"},
         {choice_option("side", "left or right of equal elements", {"left", "right"})},
         [](Device& device, OpInputs in, const Options& options, Backend backend) {
             const bool right = options.get<int>("side") == 1;
             return result_of({searchsorted(device, in[0], in[1], right, backend)}, backend);
         },
         true},
        {"take",
         "The elements at these indices",
         {vector_input("a", "An array"), {"indices", "Integers", true, OpInput::Kind::indices}},
         {"result"},
         {axis_option("Along this axis; default: in the flattened array")},
         [](Device& device, OpInputs in, const Options& options, Backend backend) {
             return result_of({take(device, in[0], in[1], options.find<int>("axis"), backend)},
                              backend);
         },
         true},
        {"compress",
         "The elements whose condition is not zero",
         {vector_input("condition", "One for each element"), vector_input("a", "An array")},
         {"result", "count"},
         {axis_option("0 chooses whole rows")},
         run_compress},
        {"unique",
         "The distinct elements, in order",
         {keys},
         {"values", "counts", "count"},
         {},
         [](Device& device, OpInputs in, const Options&, Backend) {
             return counted(unique(device, in[0]));
         }},
        {"reduce-by-key",
         "Reduce the values of equal keys",
         {keys, vector_input("values", "One for each key")},
         {"keys", "values", "count"},
         {choice_option("reduce", reduction_names()),
          flag_option("consecutive", "Join only neighbouring keys")},
         run_reduce_by_key}};
}

}  // namespace runnel
