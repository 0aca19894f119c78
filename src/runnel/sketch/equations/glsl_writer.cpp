#include "runnel/sketch/equations/glsl_writer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runnel/core/named.hpp"
#include "runnel/sketch/equations/ghosts.hpp"

namespace runnel {
namespace {

/// A longer part goes into a variable, so that lines stay readable and drivers' parsers shallow.
constexpr size_t max_part_characters = 160;
constexpr size_t max_expression_characters = 100'000;

/// GLSL for one real number of a cell.
std::string part_of_cell(const std::string& cell, const CellType& type, int component) {
    if (is_complex(type.dtype))
        return format_text("{}({})", component == 0 ? "real" : "imag", cell);
    if (type.is_array) return format_text("{}[{}]", cell, component);
    return type.components == 1 ? cell : format_text("{}.{}", cell, "xyzw"[component]);
}

class TermWriter {
public:
    /// With `lines` null, nothing is put into variables.
    TermWriter(EquationSystem& system, bool in_doubles, std::span<const Term> terms,
               SourceText* lines)
        : system_(system), in_doubles_(in_doubles), lines_(lines) {
        for (const Term& term : terms) ++uses_[term->id];
        visit_nodes(terms, [&](const Term& term) {
            for (const Term& argument : term->arguments) ++uses_[argument->id];
        });
    }

    std::string write(const Term& term, const WrittenExpression& source) {
        source_ = &source;
        return blaming(source, [&] { return code_of(term).text; });
    }

    void add_line(const std::string& code, const WrittenExpression& source) const {
        lines_->push_back({code, source.origin, replace_all(source.text, "\n", " ")});
    }

    /// Sets a cell of this type to its parts.
    void assign(const std::string& target, const CellType& type,
                const std::vector<std::string>& parts, const WrittenExpression& source) const {
        if (!type.is_array) {
            const bool is_plain = parts.size() == 1 && !is_integer(type.dtype);
            add_line(is_plain ? format_text("    {} = {};", target, parts[0])
                              : format_text("    {} = {}({});", target, type.glsl,
                                            fmt::join(parts, ", ")),
                     source);
            return;
        }
        for (size_t at = 0; at < parts.size(); ++at)
            add_line(format_text("    {}[{}] = {};", target, at, parts[at]), source);
    }

    /// The largest offset that has been written.
    int radius() const { return radius_; }

private:
    using Op = TermNode::Op;
    enum class Binding { choice, test, sum, product, atom };

    struct Code {
        std::string text;
        Binding binding = Binding::atom;
    };

    std::string real_type() const { return in_doubles_ ? "double" : "float"; }

    /// The term's code, in brackets if it binds less tightly than `least`.
    std::string operand(const Term& term, Binding least) {
        const Code code = code_of(term);
        return code.binding < least ? "(" + code.text + ")" : code.text;
    }

    Code code_of(const Term& term) {
        if (const auto found = variables_.find(term->id); found != variables_.end())
            return {found->second};
        Code code = spell_out(term);
        if (code.text.size() > max_expression_characters)
            throw ExpressionError("the expression is too long once it is written out");
        const bool is_name = term->is_uniform || term->op == Op::symbol ||
                             (term->op == Op::variable && term->offset == CellOffset{});
        const bool is_shared = uses_[term->id] > 1 && !is_name;
        if (lines_ == nullptr || (!is_shared && code.text.size() <= max_part_characters))
            return code;
        const std::string name = format_text("rn_v{}", variables_.size() + 1);
        add_line(
            format_text("    {} {} = {};", term->is_test ? "bool" : real_type(), name, code.text),
            *source_);
        return {variables_[term->id] = name};
    }

    Code literal(double value) const {
        require_finite_numbers(value);
        if (!in_doubles_ && std::abs(value) > std::numeric_limits<float>::max()) {
            throw_error<ExpressionError>(
                "a float cannot hold {}. Change the units, or set precision = \"double\"", value);
        }
        std::string text = format_text("{}", value);
        if (text.find_first_of(".e") == std::string::npos) text += ".0";
        return {text, value < 0 ? Binding::product : Binding::atom};
    }

    Code converted(const std::string& text, DType dtype) const {
        const bool is_real =
            !is_integer(dtype) && (in_doubles_ || real_dtype(dtype) == DType::float32);
        return {is_real ? text : format_text("{}({})", real_type(), text)};
    }

    Code read(const TermNode& node) {
        const Variable& variable = system_.variable(node.index);
        const auto offsets =
            std::span(node.offset).first(system_.sketch().grid.value().shape.size());
        for (const int offset : offsets) radius_ = std::max(radius_, std::abs(offset));
        const std::string cell =
            node.offset == CellOffset{}
                ? variable.field
                : format_text("{}({})", variable.field, fmt::join(offsets, ", "));
        return converted(part_of_cell(cell, variable.type, variable.component),
                         variable.type.dtype);
    }

    Code uniform(const Term& term) {
        const std::optional<std::string> name =
            term->formula ? term->formula->lone_name() : std::nullopt;
        const ParamSpec* param = name ? find_named(system_.sketch().params, *name) : nullptr;
        if (param != nullptr &&
            param->type == (in_doubles_ ? OptionType::real64 : OptionType::real))
            return {*name};
        return {system_.coefficient(term, in_doubles_, *source_)};
    }

    Code sum(const Term& a, const Term& b) {
        const std::string left = operand(a, Binding::sum);
        const Term& factor = b->op == Op::scale ? b->arguments[0] : b;
        const bool subtracts = factor.number() < 0.0 && factor.number() &&
                               !variables_.contains(b->id) && (b.number() || uses_[b->id] == 1);
        return {format_text("{} {} {}", left, subtracts ? '-' : '+',
                            operand(subtracts ? -b : b, Binding::product)),
                Binding::sum};
    }

    Code product(const TermNode& node) {
        const Term& a = node.arguments[0];
        const Term& b = node.arguments[1];
        if (node.op == Op::scale && a.is(-1))
            return {"-" + operand(b, Binding::atom), Binding::product};
        // Without variables, a square would write its base twice.
        if (lines_ == nullptr && node.op == Op::multiply && a->id == b->id && a->height > 1)
            return {format_text("pow({}, 2.0)", code_of(a).text)};
        const std::string left = operand(a, Binding::product);
        return {format_text("{} {} {}", left, node.op == Op::divide ? '/' : '*',
                            operand(b, Binding::atom)),
                Binding::product};
    }

    Code call(const TermNode& node) {
        const RealFunction& function = *node.function;
        std::vector<std::string> parts;
        for (const Term& argument : node.arguments)
            parts.push_back(operand(argument, function.is_test ? Binding::sum : Binding::choice));
        if (function.is_test)
            return {format_text("{} {} {}", parts[0], function.name, parts[1]), Binding::test};
        return {format_text("{}({})", function.glsl.empty() ? function.name : function.glsl,
                            fmt::join(parts, ", "))};
    }

    Code choice(const std::vector<Term>& arguments) {
        const std::string test = operand(arguments[0], Binding::test);
        const std::string yes = operand(arguments[1], Binding::test);
        return {format_text("{} ? {} : {}", test, yes, code_of(arguments[2]).text),
                Binding::choice};
    }

    Code spell_out(const Term& term) {
        if (term->op == Op::number) return literal(term->number);
        if (term->is_uniform && !term->is_test) return uniform(term);
        switch (term->op) {
            case Op::symbol:
                return term->is_test ? Code{term->text, Binding::test}
                                     : converted(term->text, term->dtype);
            case Op::variable: return read(*term);
            case Op::draw: return {term->text + "()"};
            case Op::add: return sum(term->arguments[0], term->arguments[1]);
            case Op::call: return call(*term);
            case Op::select: return choice(term->arguments);
            default: return product(*term);
        }
    }

    EquationSystem& system_;
    bool in_doubles_;
    SourceText* lines_;
    const WrittenExpression* source_ = nullptr;
    std::map<uint64_t, int> uses_;
    std::map<uint64_t, std::string> variables_;
    int radius_ = 0;
};

SourceText ghost_function(EquationSystem& system, const FieldSpec& field, int axis, int side) {
    const int axes = static_cast<int>(field.shape.size());
    const FaceCondition& condition = field.edges.at(axis).at(side).faces.front();
    const WrittenExpression& source = condition.b;
    std::vector<Term> ghosts;
    for (int component = 0; component < parts_in(field.type); ++component) {
        const Term mirrored =
            symbol_term(part_of_cell("rn_value", field.type, component), field.type.dtype);
        ghosts.push_back(reflected_ghost(system, field, component, axis, side, mirrored));
    }
    SourceText lines;
    TermWriter writer(system, field.type.has_doubles(), ghosts, &lines);
    const std::string place = along_axis("rn_at", axis, axes);
    writer.add_line(format_text("{0} {1}({0} rn_value, {2} rn_at) {{", field.type.glsl,
                                ghost_function_name(field.name, axis, side),
                                axes == 1 ? "int" : format_text("ivec{}", axes)),
                    source);
    writer.add_line(side == 0 ? format_text("  if ({} < 0) {{", place)
                              : format_text("  if ({} >= {}) {{", place,
                                            along_axis(field.name + ".size", axis, axes)),
                    source);
    std::vector<std::string> parts;
    parts.reserve(ghosts.size());
    for (const Term& ghost : ghosts) parts.push_back(writer.write(ghost, source));
    writer.assign("rn_value", field.type, parts, source);
    for (const char* line : {"  }", "  return rn_value;", "}"}) writer.add_line(line, source);
    return lines;
}

}  // namespace

PassSpec write_pass(EquationSystem& system, const std::string& name,
                    const std::vector<Result>& results) {
    PassSpec pass{name, results.front().source.origin};
    std::vector<Term> terms;
    bool in_doubles = system.sketch().in_doubles;
    for (const Result& result : results) {
        const Variable& variable = system.variable(result.variable);
        terms.push_back(result.term);
        in_doubles |= variable.type.has_doubles();
        if (std::ranges::count(pass.writes, variable.field) == 0)
            pass.writes.push_back(variable.field);
    }
    SourceText code;
    TermWriter writer(system, in_doubles, terms, &code);
    writer.add_line(format_text("{} void update() {{", own_ghosts_mark), results.front().source);
    for (const std::string& field : pass.writes) {
        const CellType type = find_named(system.sketch().fields, field)->type;
        std::vector<std::string> parts(parts_in(type));
        const WrittenExpression* source = &results.front().source;
        for (const Result& result : results) {
            const Variable& variable = system.variable(result.variable);
            if (variable.field != field) continue;
            source = &result.source;
            parts.at(variable.component) = writer.write(result.term, *source);
        }
        writer.assign("next." + field, type, parts, *source);
    }
    writer.add_line("}", results.back().source);
    pass.body = CodePassSpec{writer.radius() > 0 ? PassKind::stencil : PassKind::map,
                             std::move(code), static_cast<double>(writer.radius())};
    return pass;
}

std::string write_expression(EquationSystem& system, const Term& term,
                             const WrittenExpression& source) {
    const bool in_doubles =
        system.sketch().in_doubles || std::ranges::any_of(variables_in({&term, 1}), [&](int index) {
            return system.variable(index).type.has_doubles();
        });
    return format_text("{} {}", own_ghosts_mark,
                       TermWriter(system, in_doubles, {&term, 1}, nullptr).write(term, source));
}

void write_ghost_functions(EquationSystem& system, FieldSpec& field) {
    for (int axis = 0; axis < std::ssize(field.shape); ++axis) {
        for (const int side : {0, 1}) {
            Edge& edge = field.edges.at(axis).at(side);
            if (!edge.faces.empty()) edge.ghost = ghost_function(system, field, axis, side);
        }
    }
}

}  // namespace runnel
