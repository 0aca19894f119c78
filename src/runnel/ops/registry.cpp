#include "runnel/ops/registry.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/ops/matrix_ops.hpp"

namespace runnel {
namespace {

template <typename Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items) names.push_back(item.name);
    return names;
}

void check_input_count(const Op& op, int64_t given) {
    const int64_t required = std::ranges::count(op.inputs, true, &OpInput::required);
    const int64_t most = std::ssize(op.inputs);
    if (given >= required && given <= most) return;
    refuse("{}: takes {}{} input{} ({}), but got {}", op.name,
           required == most ? "" : format_text("{} to ", required), most, most == 1 ? "" : "s",
           fmt::join(names_of(op.inputs), ", "), given);
}

OptionValues with_defaults(const Op& op, const OptionValues& given) {
    OptionValues values;
    for (const OpOption& option : op.options) values[option.name] = option.default_value;
    for (const auto& [name, value] : given) {
        const auto known = values.find(name);
        if (known == values.end()) {
            refuse("{}: unknown option '{}'; {}", op.name, name,
                   suggest(name, names_of(op.options)));
        }
        if (known->second.index() != value.index()) {
            refuse("{}: the option '{}' takes {}", op.name, name,
                   std::holds_alternative<bool>(known->second) ? "true or false" : "a number");
        }
        known->second = value;
    }
    return values;
}

}  // namespace

const std::vector<Op>& registered_ops() {
    static const std::vector<Op> ops{matmul_op(), transpose_op()};
    return ops;
}

const Op& find_op(std::string_view name) {
    const std::vector<Op>& ops = registered_ops();
    const auto found = std::ranges::find(ops, name, &Op::name);
    if (found == ops.end()) refuse("unknown op '{}'; {}", name, suggest(name, names_of(ops)));
    return *found;
}

OpResult run_op(Device& device, const Op& op, const std::vector<Array>& inputs,
                const OptionValues& options, Backend backend) {
    check_input_count(op, std::ssize(inputs));
    return op.run(device, inputs, with_defaults(op, options), backend);
}

}  // namespace runnel
