#include "runnel/sketch/equations/interpreter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runnel/core/named.hpp"
#include "runnel/sketch/equations/operators.hpp"
#include "runnel/sketch/model/formula_advice.hpp"
#include "runnel/sketch/model/params.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

/// Counts through the values that an expression names, so that the stack cannot overflow.
constexpr int max_syntax_depth = 500;
constexpr double max_written_offset = 32;

/// A last bit can change what these give, so their arguments round as written.
constexpr std::string_view stepwise_functions =
    "% < <= > >= == != between ceil floor fract heaviside Heaviside int mod round roundEven sign "
    "step trunc";

/// How one part of an expression is worked out.
struct Manner {
    bool is_exact = false;
    /// The part may not be chosen, and may then be infinite or NaN. So the device works it out,
    /// since the host would refuse such a number.
    bool is_conditional = false;
};

/// The names of a param or metric: its own, or those of a vector's components, such as wind.x.
template <typename Items>
std::vector<std::string> numbers_named(const Items& items, const std::string& name) {
    std::vector<std::string> names = names_of(items);
    std::erase_if(names, [&](const std::string& other) { return !other.starts_with(name + "."); });
    if (names.empty() && find_named(items, name) != nullptr) names.push_back(name);
    return names;
}

class Interpreter {
public:
    Interpreter(EquationSystem& system, const WrittenExpression& source, const Context& context)
        : system_(system), sketch_(system.sketch()), source_(source), context_(context) {}

    Tensor evaluate(const Syntax& tree, Manner manner) {
        if (++system_.depth > max_syntax_depth)
            reject_expression(source_, {}, "the expression is too long, or nests too deeply");
        try {
            Tensor value = evaluate_node(tree, manner);
            --system_.depth;
            return value;
        } catch (const ExpressionError& error) {
            reject_expression(source_, tree.column, error.what());
        }
    }

private:
    using Kind = Syntax::Kind;

    int axes() const { return context_.geometry.axes; }

    Tensor evaluate_node(const Syntax& tree, Manner manner) {
        switch (tree.kind) {
            case Kind::number: return Term(tree.number);
            case Kind::imaginary: return ComplexTerm{0.0, tree.number};
            case Kind::name: return look_up(tree.text, manner);
            case Kind::member: return member_of(evaluate(tree.parts[0], manner), tree.text);
            case Kind::index: return item_of(arguments_of(tree, manner));
            case Kind::list: return stacked(arguments_of(tree, manner));
            case Kind::call: return call(tree.text, arguments_of(tree, manner), manner);
            default: return operate(tree, manner);
        }
    }

    std::vector<Tensor> arguments_of(const Syntax& tree, Manner manner) {
        const bool is_named = !tree.text.empty();
        const bool chooses = is_named && listed("? where && ||", tree.text);
        manner.is_exact |= is_named && listed(stepwise_functions, tree.text);
        std::vector<Tensor> arguments;
        for (const Syntax& part : tree.parts) {
            if (part.kind == Kind::operation && part.parts.empty()) break;
            arguments.push_back(evaluate(part, manner));
            manner.is_conditional |= chooses;
        }
        return arguments;
    }

    Tensor operate(const Syntax& tree, Manner manner) {
        const std::vector<Tensor> operands = arguments_of(tree, manner);
        if (tree.text != "between") return apply_operator(tree.text, operands, manner.is_exact);
        const auto compare = [&](size_t at) {
            return apply_operator(tree.parts[3 + at].text, {operands[at], operands[at + 1]}, true);
        };
        return apply_operator("&&", {compare(0), compare(1)}, true);
    }

    static Tensor member_of(const Tensor& whole, const std::string& name) {
        if (listed("real imag", name)) return apply_function(name, {whole}, true).value();
        for (const std::string_view letters : {"xyzw", "rgba", "stpq"}) {
            const std::string_view known = letters.substr(0, whole.rows());
            if (name.size() > 4 || name.find_first_not_of(known) != std::string::npos) continue;
            std::vector<Tensor> rows;
            for (const char letter : name)
                rows.push_back(whole.row(static_cast<int>(known.find(letter))));
            return stacked(rows);
        }
        throw_error<ExpressionError>("{} has no '.{}'", whole.description(), name);
    }

    static std::optional<int> whole_number(const Tensor& value, double limit) {
        const bool is_number = value.size() == 1 && !value.is_complex();
        const std::optional<double> number = is_number ? value.items[0].re.number() : std::nullopt;
        if (!number || *number != std::trunc(*number) || std::abs(*number) > limit)
            return std::nullopt;
        return static_cast<int>(*number);
    }

    static Tensor item_of(const std::vector<Tensor>& arguments) {
        const Tensor& whole = arguments[0];
        const std::optional<int> index = whole_number(arguments[1], whole.rows() - 1);
        if (index >= 0) return whole.row(*index);
        if (whole.shape.empty())
            throw ExpressionError("a number has no [items]; read a neighbour as u(1, 0)");
        throw_error<ExpressionError>("an index of {} is a whole number from 0 to {}",
                                     whole.description(), whole.rows() - 1);
    }

    Tensor call(const std::string& name, const std::vector<Tensor>& arguments, Manner manner) {
        const FieldSpec* field = find_named(sketch_.fields, name);
        const bool has_offsets = std::ranges::all_of(arguments, [](const Tensor& argument) {
            return whole_number(argument, max_written_offset).has_value();
        });
        if (field != nullptr && has_offsets) return neighbour_of(*field, arguments);
        if (listed("random random_normal", name) || is_differential(name))
            require_cell(name + "()");
        if (listed("random random_normal", name)) {
            require_arguments(name, arguments, 0);
            return system_.draw(name);
        }
        if (field == nullptr && arguments.size() == 1 && is_reduction(name))
            throw ExpressionError(reduction_advice(name));
        if (auto result = apply_differential(name, arguments, axes())) return *result;
        if (auto result = apply_function(name, arguments, manner.is_exact)) return *result;
        if (field != nullptr) {
            throw_error<ExpressionError>(
                "the offsets of '{0}' are plain whole numbers, up to {1}. For a product, write "
                "{0} * (...)",
                name, max_written_offset);
        }
        if (has_name(sketch_, name) || listed("x y z pi", name))
            throw_error<ExpressionError>("'{0}' is no function; write a product as {0} * (...)",
                                         name);
        throw ExpressionError(unknown("function", name, function_names()));
    }

    static std::vector<std::string> function_names() {
        return concatenated(concatenated(differential_names(), pointwise_function_names()),
                            {"random", "random_normal"});
    }

    Tensor neighbour_of(const FieldSpec& field, const std::vector<Tensor>& offsets) {
        if (std::ssize(offsets) != axes()) {
            throw_error<ExpressionError>("'{}' takes one offset for each of its {} axes, not {}",
                                         field.name, axes(), offsets.size());
        }
        CellOffset offset{};
        for (int axis = 0; axis < axes(); ++axis)
            offset.at(axis) = whole_number(offsets[axis], max_written_offset).value();
        return shifted(read(field), offset);
    }

    void require_cell(const std::string& what) const {
        if (!context_.is_boundary) return;
        throw_error<ExpressionError>(
            "a boundary cannot use {}; it has params, metrics, t and the coordinates", what);
    }

    Tensor read(const FieldSpec& field) {
        require_cell(format_text("the field '{}'", field.name));
        if (std::ssize(field.shape) != axes())
            throw_error<ExpressionError>("'{}' does not have the shape of the grid", field.name);
        return system_.meaning_of(field);
    }

    Term param_term(const std::string& name, Manner manner) const {
        const OptionType type = find_named(sketch_.params, name)->type;
        if (type == OptionType::life_rule) throw_error<ExpressionError>("'{}' is no number", name);
        if (!manner.is_conditional) return term_of(Formula::parse(name));
        return symbol_term(name, type == OptionType::real     ? DType::float32
                                 : type == OptionType::real64 ? DType::float64
                                                              : DType::int32);
    }

    Tensor look_up(const std::string& name, Manner manner) {
        if (const FieldSpec* field = find_named(sketch_.fields, name)) return read(*field);
        std::vector<Tensor> numbers;
        for (const std::string& param : numbers_named(sketch_.params, name))
            numbers.emplace_back(param_term(param, manner));
        if (!numbers.empty()) return stacked(numbers);
        if (name == "t" && sketch_.time) return Term({.op = TermNode::Op::time});
        for (const std::string& metric : numbers_named(sketch_.metrics, name))
            numbers.emplace_back(symbol_term(metric, DType::float64));
        return numbers.empty() ? built_in(name) : stacked(numbers);
    }

    Tensor built_in(const std::string& name) const {
        const Geometry& geometry = context_.geometry;
        for (const ParamSpec& param : sketch_.params) {
            for (size_t index = 0; index < param.choices.size(); ++index) {
                if (choice_constant(param, param.choices[index]) == name)
                    return Term(static_cast<double>(index));
            }
        }
        if (name == "pi") return Term(std::numbers::pi);
        if (listed("true false", name)) return Term(name == "true" ? 1 : 0);
        if (name == "step_index") return symbol_term(name, DType::int32);
        std::vector<Tensor> by_axis;
        for (int axis = 0; axis < axes(); ++axis) {
            if (name == axis_names.substr(axis, 1)) return geometry.coordinate(axis);
            by_axis.emplace_back(name == "cell"
                                     ? Term({.op = TermNode::Op::position, .index = axis})
                                     : geometry.cells.at(axis));
        }
        if (listed("cell grid_size", name)) return stacked(by_axis);
        throw ExpressionError(unknown_name(name));
    }

    std::string unknown_name(const std::string& name) const {
        if (listed("y z dy dz", name))
            return format_text("there is no '{}' on a grid of only {}", name,
                               axes() == 1 ? "x" : "x and y");
        if (listed("t dt", name)) return format_text("'{}' needs a [time] table", name);
        if (listed("i I j", name))
            return format_text("unknown name '{}'; the imaginary unit is 1j", name);
        if (name == "e") return "unknown name 'e'; write exp(...)";
        if (std::ranges::count(function_names(), name) > 0)
            return format_text("'{0}' is a function; write {0}(...)", name);
        std::vector<std::string> known;
        for (const ParamSpec& param : sketch_.params) {
            if (!param.hidden) known.push_back(param.name);
        }
        for (const FieldSpec& field : sketch_.fields) {
            if (!field.is_scratch) known.push_back(field.name);
        }
        return unknown("name", name, concatenated(known, names_of(sketch_.metrics)));
    }

    EquationSystem& system_;
    const Sketch& sketch_;
    const WrittenExpression& source_;
    const Context& context_;
};

}  // namespace

Tensor interpret(EquationSystem& system, const WrittenExpression& source, const Context& context) {
    return Interpreter(system, source, context)
        .evaluate(parse_expression(source), {.is_exact = context.is_exact});
}

}  // namespace runnel
