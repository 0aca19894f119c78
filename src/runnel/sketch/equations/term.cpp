#include "runnel/sketch/equations/term.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runnel/core/text.hpp"
#include "runnel/sketch/equations/syntax.hpp"

namespace runnel {
namespace {

using Op = TermNode::Op;

/// These bound the recursion over a term, and the time that making and compiling it takes.
constexpr int max_term_height = 1000;
constexpr size_t max_terms = 100'000;
/// A formula's text is only for people to read, so a long one is cut short.
constexpr int max_described_height = 6;

/// SplitMix64's finalizer.
uint64_t hash_with(uint64_t hash, uint64_t word) {
    hash = (std::rotl(hash, 23) ^ word) + 0x9e3779b97f4a7c15U;
    hash = (hash ^ (hash >> 30U)) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ (hash >> 27U)) * 0x94d049bb133111ebU;
    return hash ^ (hash >> 31U);
}

uint64_t id_of(const TermNode& node) {
    uint64_t hash = stable_hash(node.function != nullptr ? node.function->name : node.text);
    for (const int word :
         {static_cast<int>(node.op), node.index, node.count, node.offset[0], node.offset[1],
          node.offset[2], static_cast<int>(node.folds[0]), static_cast<int>(node.folds[1]),
          static_cast<int>(node.mirrors_clamps)}) {
        hash = hash_with(hash, static_cast<uint64_t>(word));
    }
    hash = hash_with(hash, std::bit_cast<uint64_t>(node.number));
    for (const Term& argument : node.arguments) hash = hash_with(hash, argument->id);
    return hash;
}

double evaluate_node(const TermNode& node, const std::array<double, 3>& arguments) {
    const auto [a, b, c] = arguments;
    switch (node.op) {
        case Op::add: return a + b;
        case Op::multiply: return a * b;
        case Op::divide: return a / b;
        case Op::call: return node.function->evaluate(a, b);
        case Op::select: return a != 0 ? b : c;
        default: return node.number;
    }
}

/// The node's term, or its value if all its arguments are numbers.
Term folded(TermNode node) {
    std::array<double, 3> values{};
    for (size_t index = 0; index < node.arguments.size(); ++index) {
        const std::optional<double> value = node.arguments[index].number();
        if (!value) return Term(std::move(node));
        values.at(index) = *value;
    }
    return evaluate_node(node, values);
}

Term applied(const RealFunction* function, std::vector<Term> arguments) {
    return folded({.op = Op::call,
                   .arguments = std::move(arguments),
                   .function = function,
                   .is_test = function->is_test});
}

/// A test, or 1 or 0.
Term as_test(const Term& term) {
    if (term->is_test) return term;
    if (term->op == Op::select && term->arguments[1].is(1) && term->arguments[2].is(0))
        return term->arguments[0];
    return applied(find_real_function("!=", 2), {term, 0.0});
}

Term applied_to_tests(const RealFunction* function, const std::vector<Term>& arguments) {
    const Term a = as_test(arguments[0]);
    const Term b = as_test(arguments[1]);
    if (!a.number() && !b.number()) return applied(function, {a, b});
    const Term& known = a.number() ? a : b;
    const Term& other = a.number() ? b : a;
    return known.is(function->name == "&&" ? 1 : 0) ? other : known;
}

Term applied_to_any(const RealFunction* function, std::vector<Term> arguments) {
    return listed("&& ||", function->name) ? applied_to_tests(function, arguments)
                                           : applied(function, std::move(arguments));
}

Term rebuilt(const TermNode& node, std::vector<Term> parts) {
    switch (node.op) {
        case Op::add: return parts[0] + parts[1];
        case Op::multiply: return exact_product(parts[0], parts[1]);
        case Op::scale: return parts[0] * parts[1];
        case Op::divide: return exact_quotient(parts[0], parts[1]);
        case Op::call: return applied_to_any(node.function, std::move(parts));
        case Op::select: return select_term(parts[0], parts[1], parts[2]);
        default: break;
    }
    TermNode copy = node;
    copy.arguments = std::move(parts);
    return Term(std::move(copy));
}

std::string described(const Term& term, int levels, bool is_operand) {
    if (term->op == Op::number) return format_text("{}", term->number);
    if (term->op == Op::formula)
        return is_operand && !term->formula->lone_name() ? "(" + term->text + ")" : term->text;
    if (levels == 0) return "...";
    const bool is_call =
        term->op == Op::select || (term->op == Op::call && !term->function->is_test);
    std::vector<std::string> parts;
    for (const Term& part : term->arguments) parts.push_back(described(part, levels - 1, !is_call));
    const std::string_view name = term->op == Op::call       ? term->function->name
                                  : term->op == Op::select   ? "where"
                                  : term->op == Op::add      ? "+"
                                  : term->op == Op::multiply ? "*"
                                                             : "/";
    if (is_call) return format_text("{}({})", name, fmt::join(parts, ", "));
    const std::string text =
        replace_all(format_text("{} {} {}", parts[0], name, parts[1]), " + -", " - ");
    return is_operand ? "(" + text + ")" : text;
}

}  // namespace

Term::Term(double number) : Term(TermNode{.number = number == 0 ? 0 : number}) {}

Term::Term(TermNode node) {
    node.id = id_of(node);
    node.height = 1;
    node.derivatives = node.nesting = 0;
    node.is_uniform = node.op <= Op::formula || (node.op >= Op::add && !node.is_operator());
    node.has_variables = node.op == Op::variable;
    node.has_draws = node.op == Op::draw;
    node.is_costly = node.function != nullptr && node.function->is_costly;
    for (const Term& argument : node.arguments) {
        node.height = std::max(node.height, argument->height + 1);
        node.is_uniform &= argument->is_uniform;
        node.has_variables |= argument->has_variables;
        node.has_draws |= argument->has_draws;
        node.is_costly |= argument->is_costly;
        node.derivatives = std::max(node.derivatives, argument->derivatives);
        node.nesting = std::max(node.nesting, argument->nesting);
    }
    node.is_costly &= !node.is_uniform;
    if (node.is_operator()) {
        const Term& operand = node.arguments[0];
        node.derivatives = std::max(node.derivatives, operand->derivatives + node.count);
        if (node.count > 0 || operand->nesting > 0)
            node.nesting = std::max(node.nesting, operand->nesting + 1);
    }
    if (node.height > max_term_height) require_few_terms(max_terms);
    node_ = std::make_shared<const TermNode>(std::move(node));
}

std::optional<double> Term::number() const {
    return node_->op == Op::number ? std::optional(node_->number) : std::nullopt;
}

Term term_of(const Formula& formula) {
    if (formula.names().empty()) return formula.evaluate({});
    return Term({.op = Op::formula,
                 .text = formula.text(),
                 .formula = std::make_shared<const Formula>(formula)});
}

Term symbol_term(std::string glsl, DType dtype) {
    return Term({.op = Op::symbol, .text = std::move(glsl), .dtype = dtype});
}

Term test_term(std::string glsl) {
    return Term({.op = Op::symbol, .text = std::move(glsl), .is_test = true});
}

Term variable_term(int index, const CellOffset& offset) {
    return Term({.op = Op::variable, .index = index, .offset = offset});
}

Term operator+(const Term& a, const Term& b) {
    if (a.is(0)) return b;
    if (b.is(0)) return a;
    return folded({.op = Op::add, .arguments = {a, b}});
}

Term operator-(const Term& a) {
    return Term(-1.0) * a;
}

Term operator-(const Term& a, const Term& b) {
    return a + -b;
}

Term operator*(const Term& a, const Term& b) {
    if (a->is_uniform == b->is_uniform) return exact_product(a, b);
    const Term& factor = a->is_uniform ? a : b;
    const Term& other = a->is_uniform ? b : a;
    if (factor.is(0)) return 0.0;
    if (factor.is(1)) return other;
    if (other->op == Op::scale) return (factor * other->arguments[0]) * other->arguments[1];
    return Term({.op = Op::scale, .arguments = {factor, other}});
}

Term operator/(const Term& a, const Term& b) {
    if (a->is_uniform || !b->is_uniform) return exact_quotient(a, b);
    if (a->op == Op::scale) return exact_quotient(a->arguments[0], b) * a->arguments[1];
    return exact_quotient(1.0, b) * a;
}

Term exact_product(const Term& a, const Term& b) {
    if (a.is(0) || b.is(1)) return a;
    if (b.is(0) || a.is(1)) return b;
    return folded({.op = Op::multiply, .arguments = {a, b}});
}

Term exact_quotient(const Term& a, const Term& b) {
    if (b.is(1) || (a.is(0) && !b.is(0))) return a;
    return folded({.op = Op::divide, .arguments = {a, b}});
}

Term call_term(std::string_view name, std::vector<Term> arguments) {
    const RealFunction* function = find_real_function(name, arguments.size());
    const Term result = applied_to_any(function, std::move(arguments));
    return function->is_test ? select_term(result, 1.0, 0.0) : result;
}

Term select_term(const Term& condition, const Term& yes, const Term& no) {
    const Term test = as_test(condition);
    if (test.number()) return test.is(0) ? no : yes;
    if (yes->id == no->id) return yes;
    return Term({.op = Op::select, .arguments = {test, yes, no}});
}

Term TermRewriter::operator()(const Term& term) {
    if (term->is_uniform) return term;
    if (const auto found = done_.find(term->id); found != done_.end()) return found->second;
    std::optional<Term> result = rule_(term);
    if (!result) {
        std::vector<Term> parts;
        for (const Term& argument : term->arguments) parts.push_back((*this)(argument));
        result = parts.empty() ? term : rebuilt(*term, std::move(parts));
    }
    require_few_terms(done_.size());
    return done_.emplace(term->id, *result).first->second;
}

void visit_nodes(std::span<const Term> terms, const std::function<void(const Term&)>& visit) {
    std::set<uint64_t> seen;
    const std::function<void(const Term&)> walk = [&](const Term& term) {
        if (!seen.insert(term->id).second) return;
        for (const Term& argument : term->arguments) walk(argument);
        visit(term);
    };
    for (const Term& term : terms) walk(term);
}

std::set<int> variables_in(std::span<const Term> terms) {
    std::set<int> variables;
    visit_nodes(terms, [&](const Term& term) {
        if (term->op == Op::variable) variables.insert(term->index);
    });
    return variables;
}

Formula formula_of(const Term& term) {
    std::set<std::string> names;
    std::vector<Term> steps;
    visit_nodes({&term, 1}, [&](const Term& step) {
        steps.push_back(step);
        if (step->formula)
            names.insert(step->formula->names().begin(), step->formula->names().end());
    });
    const auto evaluate = [steps](const Formula::Lookup& lookup) {
        std::map<uint64_t, double> values;
        for (const Term& step : steps) {
            std::array<double, 3> arguments{};
            for (size_t index = 0; index < step->arguments.size(); ++index)
                arguments.at(index) = values.at(step->arguments[index]->id);
            values[step->id] =
                step->formula ? step->formula->evaluate(lookup) : evaluate_node(*step, arguments);
        }
        return values.at(steps.back()->id);
    };
    return {described(term, max_described_height, false), std::move(names), evaluate};
}

void require_finite_numbers(const Term& term) {
    visit_nodes({&term, 1}, [](const Term& part) {
        if (std::isinf(part->number))
            throw_error<ExpressionError>("a part of the expression is {}", part->number);
        if (std::isnan(part->number))
            throw ExpressionError(
                "a part of the expression is not a number, as sqrt(-1) and 0/0 are not");
    });
}

void require_few_terms(size_t count) {
    if (count < max_terms) return;
    throw ExpressionError(
        "the expression is too long once it is written out. Name a part of it by `value`, with a "
        "boundary of its own");
}

}  // namespace runnel
