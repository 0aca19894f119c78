// Reductions, scans, sorting and scattering.
#include "python/bindings.hpp"
#include "runnel/ops/array/scattering.hpp"
#include "runnel/ops/primitives/histogram.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/primitives/sorting.hpp"

namespace runnel::python {
namespace {

/// `compute`, for work that returns an Array.
template <typename Work>
Value compute_array(const Work& work) {
    return compute([&](Device& device) { return value_of(device, work(device)); });
}

}  // namespace

void bind_primitives(py::module_& parent) {
    using Input = const NdArray&;
    py::module_ module = parent.def_submodule("primitives");
    module.def("reduce",
               [](std::string_view function, Input a, std::optional<std::vector<int>> axes,
                  bool keepdims, std::optional<DType> dtype) {
                   const ReduceOptions options{std::move(axes), keepdims, dtype};
                   return compute_array(
                       [&](Device& device) { return reduce_axes(device, function, a, options); });
               });
    module.def("accumulate", [](std::string_view function, Input a, std::optional<int> axis,
                                std::optional<DType> dtype) {
        return compute_array(
            [&](Device& device) { return accumulate(device, function, a, axis, dtype); });
    });
    module.def("sort", [](Input a, int axis) {
        return compute_array([&](Device& device) { return sort(device, a.array(), axis); });
    });
    module.def("argsort", [](Input a, int axis) {
        return compute_array([&](Device& device) { return argsort(device, a.array(), axis); });
    });
    module.def("sort_by_key", [](Input keys, Input values, int axis) {
        return compute([&](Device& device) {
            const KeysAndValues sorted = sort_by_key(device, keys.array(), values.array(), axis);
            return std::pair(value_of(device, sorted.keys), value_of(device, sorted.values));
        });
    });
    module.def("searchsorted", [](Input sorted, Input values, bool right) {
        return compute_array([&](Device& device) {
            return searchsorted(device, sorted.array(), values.array(), right);
        });
    });
    module.def("run_heads", [](Input a) {
        return compute_array([&](Device& device) { return run_heads(device, a.array()); });
    });
    module.def("bincount", [](Input a, int64_t bins) {
        return compute_array([&](Device& device) { return bincount(device, a.array(), bins); });
    });
    module.def("apply_at",
               [](Input a, std::string_view function, Input positions, py::handle values) {
                   const Operand operand = operand_of(values);
                   perform([&](Device&) { apply_at(a, function, positions.array(), operand); });
               });
}

}  // namespace runnel::python
