#include "runnel/registry/registry.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {
namespace {

void check_input_count(const Op& op, int64_t given) {
    const int64_t parts = 2 * std::ranges::count(op.inputs, OpInput::Kind::sparse, &OpInput::kind);
    const int64_t required = parts + std::ranges::count(op.inputs, true, &OpInput::required);
    const int64_t allowed = parts + std::ssize(op.inputs);
    if (given >= required && given <= allowed) return;
    throw_input_error("{}: takes {}{} input{} ({}{}), but got {}", op.name,
                      required == allowed ? "" : format_text("{} to ", required), allowed,
                      allowed == 1 ? "" : "s", fmt::join(names_of(op.inputs), ", "),
                      parts > 0 ? "; a sparse matrix is its offsets, columns and values" : "",
                      given);
}

void check_backend(const Op& op, Backend backend) {
    if (backend == Backend::fragment && !op.has_fragment_form) {
        throw_input_error(
            "{}: it is written as compute shaders alone, so the fragment back end cannot run it; "
            "use auto",
            op.name);
    }
}

}  // namespace

const OptionSpec* Op::option_of_type(OptionType type) const {
    const auto found = std::ranges::find(options, type, &OptionSpec::type);
    return found == options.end() ? nullptr : &*found;
}

const std::vector<Op>& registered_ops() {
    static const std::vector<Op> ops = [] {
        std::vector<Op> all;
        for (const auto family : {matrix_ops, factor_ops, spectral_ops, reduction_ops, ordering_ops,
                                  random_ops, signal_ops, imaging_ops, data_ops}) {
            std::ranges::move(family(), std::back_inserter(all));
        }
        return all;
    }();
    return ops;
}

const Op& find_op(std::string_view name) {
    return require_named(registered_ops(), name, "op");
}

OpResult run_op(Device& device, const Op& op, const std::vector<Array>& inputs,
                const OptionValues& options, Backend backend) {
    check_input_count(op, std::ssize(inputs));
    check_backend(op, backend);
    const Options checked(op.name, op.options, options);
    return op.run_sketch ? op.run_sketch(device, inputs, options, backend)
                         : op.run(device, inputs, checked, backend);
}

OpResult run_fused_op(Device& device, const Op& op, const Expr& input, const OptionValues& options,
                      Backend backend) {
    check_backend(op, backend);
    return op.run_fused(device, input, Options(op.name, op.options, options), backend);
}

OpTable tabulate_op(Device& device, const Op& op, const std::vector<std::string>& files,
                    std::optional<DType> dtype, const OptionValues& options, Backend backend) {
    if (op.tabulate == nullptr) throw_input_error("{}: it makes arrays, not a table", op.name);
    check_input_count(op, std::ssize(files));
    check_backend(op, backend);
    return op.tabulate(device, files, dtype, Options(op.name, op.options, options));
}

}  // namespace runnel
