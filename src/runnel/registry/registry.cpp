#include "runnel/registry/registry.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {
namespace {

void check_input_count(const Op& op, int64_t given) {
    const int64_t parts = 2 * std::ranges::count(op.inputs, OpInput::Kind::sparse, &OpInput::kind);
    const int64_t required = parts + std::ranges::count(op.inputs, true, &OpInput::required);
    const int64_t most = parts + std::ssize(op.inputs);
    if (given >= required && given <= most) return;
    throw_input_error("{}: takes {}{} input{} ({}{}), but got {}", op.name,
                      required == most ? "" : format_text("{} to ", required), most,
                      most == 1 ? "" : "s", fmt::join(names_of(op.inputs), ", "),
                      parts > 0 ? "; a sparse matrix is its offsets, columns and values" : "",
                      given);
}

void check_backend(const Op& op, Backend backend) {
    if (backend == Backend::fragment && !op.draws) {
        throw_input_error(
            "{}: it is written as compute shaders alone, so the fragment back end cannot run it; "
            "use auto",
            op.name);
    }
}

OptionValues with_defaults(const Op& op, const OptionValues& given) {
    OptionValues values;
    for (const OpOption& option : op.options) values[option.name] = option.default_value;
    for (const auto& [name, value] : given) {
        const auto known = values.find(name);
        if (known == values.end()) {
            throw_input_error("{}: unknown option '{}'; {}", op.name, name,
                              suggest(name, names_of(op.options)));
        }
        OptionValue& slot = known->second;
        const auto* number = std::get_if<double>(&value);
        if (slot.index() == value.index()) {
            slot = value;
        } else if (number != nullptr && std::holds_alternative<std::vector<double>>(slot)) {
            slot = std::vector{*number};
        } else if (number != nullptr && std::holds_alternative<std::string>(slot)) {
            slot = format_text("{}", *number);
        } else {
            constexpr std::array forms{"true or false", "a number", "text", "numbers"};
            throw_input_error("{}: the option '{}' takes {}", op.name, name,
                              forms.at(slot.index()));
        }
    }
    return values;
}

}  // namespace

const std::vector<Op>& registered_ops() {
    static const std::vector<Op> ops = [] {
        std::vector<Op> all;
        for (const auto family : {matrix_ops, reduction_ops, ordering_ops, random_ops, signal_ops,
                                  imaging_ops, data_ops}) {
            std::ranges::move(family(), std::back_inserter(all));
        }
        return all;
    }();
    return ops;
}

const Op& find_op(std::string_view name) {
    const std::vector<Op>& ops = registered_ops();
    const auto found = std::ranges::find(ops, name, &Op::name);
    if (found == ops.end())
        throw_input_error("unknown op '{}'; {}", name, suggest(name, names_of(ops)));
    return *found;
}

OpResult run_op(Device& device, const Op& op, const std::vector<Array>& inputs,
                const OptionValues& options, Backend backend) {
    check_input_count(op, std::ssize(inputs));
    check_backend(op, backend);
    OpResult result = op.run(device, inputs, with_defaults(op, options), backend);
    if (!inputs.empty() && op.inputs[0].kind == OpInput::Kind::complex &&
        inputs[0].dtype() == DType::float64) {
        result.notes.push_back(op.name +
                               " works in single precision, so its float64 input is rounded");
    }
    return result;
}

OpResult run_op(Device& device, std::string_view name, const std::vector<Array>& inputs,
                const OptionValues& options, Backend backend) {
    return run_op(device, find_op(name), inputs, options, backend);
}

OpTable tabulate_op(Device& device, const Op& op, const std::vector<std::string>& files,
                    std::optional<DType> dtype, const OptionValues& options, Backend backend) {
    if (op.tabulate == nullptr) throw_input_error("{}: it makes arrays, not a table", op.name);
    check_input_count(op, std::ssize(files));
    check_backend(op, backend);
    return op.tabulate(device, files, dtype, with_defaults(op, options));
}

}  // namespace runnel
