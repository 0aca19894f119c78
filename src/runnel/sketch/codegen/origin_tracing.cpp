// Rewrites code so that each real value has its Origins beside it, through operators, variables,
// arguments and results. A value that is dropped takes its origins with it.

#include <algorithm>

#include "runnel/core/text.hpp"
#include "runnel/sketch/codegen/origin_sites.hpp"
#include "runnel/sketch/codegen/origin_slots.hpp"

namespace runnel {
namespace {

/// Functions whose result has each component from all those of their arguments.
constexpr std::string_view mixing_functions = "cross faceforward normalize reflect refract";

class OriginTracer {
public:
    OriginTracer(CheckedCode& code, const std::vector<std::string>& fields)
        : code_(code), tree_(code.tree()), sites_(code, fields), slots_(code) {}

    CheckedShader trace(const Slots& slots, Lists lists) {
        origins_.resize(tree_.expressions.size());
        for (size_t index = 0; index < origins_.size(); ++index) {
            const Expression& expression = tree_.expressions[index];
            if (!code_.is_editable(expression.first)) continue;
            if (!expression.is_fixed) origins_[index] = origins_of(expression);
            if (expression.initialized && !tree_.variables[*expression.initialized].is_constant) {
                pass_on(index, tree_.variables[*expression.initialized].type,
                        slots_.of_variable(*expression.initialized));
            }
            if (expression.returned_by) trace_return(index, *expression.returned_by);
        }
        return code_.finish(slots_.support(slots, std::move(lists)));
    }

private:
    using Expression = SyntaxTree::Expression;
    using Kind = Expression::Kind;

    /// The origins of the expression of this index, which is tested now if it was not.
    Origins tested(size_t index) {
        const Expression& expression = tree_.expressions[index];
        if (!expression.type.is_real()) return {};
        if (!origins_[index].is_tested) {
            Origins own = slots_.slot("", expression.type);
            slots_.store(expression, expression.type, origins_[index], own);
            own.is_variable = false;
            origins_[index] = own;
        }
        return origins_[index];
    }

    /// The expression of this index becomes a `type` that has its origins in `target`.
    void pass_on(size_t index, const GlslType& type, const Origins& target) {
        const Expression& expression = tree_.expressions[index];
        if (type.array_depth > 0 || expression.kind == Kind::list) {
            slots_.join(target, origins_[index]);
        } else if (type.is_real()) {
            slots_.store(expression, type, origins_[index], target);
        }
    }

    void trace_return(size_t index, size_t function) {
        const SyntaxTree::Function& declared = tree_.functions[function];
        if (code_.tokens()[declared.name] != "rn_call_pair") {
            if (has_reals(declared.result))
                pass_on(index, declared.result, slots_.of_result(function));
            return;
        }
        // A share of a total is either one value, or a struct that is made of scalars.
        const Origins share{.word = "RN_PAIR_ORIGIN"};
        if (declared.result.is_real()) return pass_on(index, declared.result, share);
        for (const size_t part : tree_.expressions[index].parts)
            pass_on(part, tree_.expressions[part].type, share);
    }

    Origins operation(const Expression& whole, int site, bool mixes) {
        Origins result{.size = origin_count(whole.type), .is_tested = false, .site = site};
        const bool keeps_non_finite = listed("+ - * fma", code_.word(whole));
        for (const size_t part : whole.parts) {
            // One test serves all the sums and products of a line.
            const bool shares_test = keeps_non_finite && site != 0 && origins_[part].site == site &&
                                     tree_.expressions[part].type.is_real();
            result.inherit(shares_test ? origins_[part] : tested(part),
                           mixes || tree_.expressions[part].type.columns > 1);
            // Nothing else reads the code of a part, which in a long sum is long.
            if (shares_test) origins_[part] = {};
        }
        return result;
    }

    bool multiplies_by_matrix(const Expression& whole) const {
        return code_.word(whole).starts_with('*') &&
               (code_.part(whole, 0).type.columns > 1 || code_.part(whole, 1).type.columns > 1);
    }

    Origins read(const Expression& name) {
        Origins origins = name.variable ? slots_.of_variable(*name.variable) : Origins{};
        const SyntaxTree::Variable* variable =
            name.variable ? &tree_.variables[*name.variable] : nullptr;
        origins.is_tested = variable != nullptr && variable->type.is_real() &&
                            !variable->is_constant && !variable->is_shared &&
                            code_.is_users(variable->name);
        if (!origins.is_tested && has_reals(name.type)) origins.site = sites_.of_read(name);
        return origins;
    }

    /// A part of a vector or matrix: a swizzle, or with no `letters` an index.
    Origins component(const Expression& part, const std::string& letters) {
        const size_t whole = part.parts[0];
        Origins origins = origins_[whole].is_variable ? origins_[whole] : tested(whole);
        const GlslType& type = tree_.expressions[whole].type;
        if (origins.code.empty() || !origins.word.empty()) return origins;
        if (letters.empty() || type.columns > 1 || origins.size != type.rows) {
            origins.is_tested = false;
            origins.is_common = true;
        } else {
            origins.code = origins.code + "." + letters;
            origins.size = static_cast<int>(letters.size());
        }
        return origins;
    }

    Origins element(const Expression& item) {
        if (code_.part(item, 0).type.array_depth == 0) {
            const Expression& index = code_.part(item, 1);
            const size_t number = std::string_view("0123").find(code_.word(index));
            const bool is_known =
                index.kind == Kind::literal && code_.word(index).size() == 1 && number < 4;
            return component(item, is_known ? std::string(1, "xyzw"[number]) : "");
        }
        Origins origins = origins_[item.parts[0]];
        origins.is_tested = false;
        return origins;
    }

    Origins member(const Expression& selection) {
        const GlslType& whole = code_.part(selection, 0).type;
        if (whole.struct_name.empty()) return component(selection, code_.word(selection));
        const Origins& around = origins_[selection.parts[0]];
        Origins origins =
            around.word.empty()
                ? slots_.of_member(whole.struct_name, {code_.word(selection), selection.type})
                : around;
        origins.is_tested = false;
        if (has_reals(selection.type)) origins.site = sites_.of_read(selection);
        return origins;
    }

    /// A constructor of an array or struct, or a list in braces.
    Origins aggregate(const Expression& whole) {
        const auto members = tree_.structs.find(whole.type.struct_name);
        if (whole.type.array_depth == 0 && !has_reals(whole.type) &&
            members != tree_.structs.end()) {
            // trace_return takes the parts of a share of a total.
            if (whole.type.struct_name == "rn_Total") return {};
            for (size_t index = 0; index < std::min(whole.parts.size(), members->second.size());
                 ++index) {
                const Member& filled = members->second[index];
                pass_part(whole.parts[index], filled.type,
                          slots_.of_member(members->first, filled));
            }
            return {};
        }
        if (!has_reals(whole.type)) return {};
        Origins own = slots_.slot("", whole.type);
        own.is_common = true;
        for (const size_t part : whole.parts) pass_part(part, whole.type.element(), own);
        return own;
    }

    /// pass_on() for a target that values share, where a finite one changes nothing.
    void pass_part(size_t index, const GlslType& type, const Origins& target) {
        if (!origins_[index].code.empty() || !origins_[index].is_tested)
            pass_on(index, type, target);
    }

    Origins constructed(const Expression& whole) {
        if (!whole.type.is_real()) return aggregate(whole);
        const auto is_irregular = [&](size_t part) {
            const GlslType& type = tree_.expressions[part].type;
            return type.columns > 1 || type.base == GlslType::Base::other ||
                   type.base > whole.type.base;
        };
        if (whole.type.columns > 1 || std::ranges::any_of(whole.parts, is_irregular))
            return operation(whole, sites_.of_operator(whole), true);
        std::vector<std::string> parts;
        bool has_any = false;
        for (const size_t part : whole.parts) {
            const Origins origins = tested(part);
            has_any |= !origins.code.empty();
            parts.push_back(origins.fitted(tree_.expressions[part].type.rows));
        }
        if (!has_any) return {};
        return {format_text("{}({})", origin_type(whole.type.rows), fmt::join(parts, ", ")),
                whole.type.rows};
    }

    bool can_repeat(const Expression& expression) const {
        for (size_t at = expression.first; at <= expression.last; ++at) {
            const Token& token = code_.tokens()[at];
            const bool calls =
                token.is_name() && code_.tokens()[at + 1] == "(" && !builtin_type(token.text);
            if (calls || token == "++" || token == "--" || token.text.ends_with('=')) return false;
        }
        return true;
    }

    /// An assignment, or a call of the engine's that stands for `a /= b`, whose `site` is given.
    Origins assigned(const Expression& whole, std::optional<int> site) {
        Origins target = origins_[whole.parts[0]];
        if (whole.type.array_depth > 0) slots_.join(target, origins_[whole.parts[1]]);
        if (!whole.type.is_real() || !target.is_variable) return target;
        Origins value = code_.part(whole, 1).type.is_real() ? origins_[whole.parts[1]] : Origins{};
        if (site) {
            value = {.size = origin_count(whole.type), .is_tested = false, .site = *site};
            const bool mixes = multiplies_by_matrix(whole);
            value.inherit(tested(whole.parts[1]), mixes);
            value.inherit(old_origins(whole, target), mixes);
        }
        slots_.store(whole, whole.type, value, target);
        target.is_tested &= !target.is_common;
        target.is_variable = false;
        return target;
    }

    /// The origins of an assignment's target from before it, which takes a test ahead of it.
    Origins old_origins(const Expression& whole, const Origins& target) {
        const Expression& changed = code_.part(whole, 0);
        if (target.is_tested || !can_repeat(changed)) return target;
        Origins own = slots_.slot("", whole.type);
        code_.wrap(whole,
                   format_text("({}, ", slots_.stored(code_.text_of(changed.first, changed.last),
                                                      whole.type, target, own)),
                   ")");
        return own;
    }

    Origins chosen(const Expression& choice) {
        if (!has_reals(choice.type)) return {};
        Origins own = slots_.slot("", choice.type);
        pass_on(choice.parts[1], choice.type, own);
        pass_on(choice.parts[2], choice.type, own);
        own.is_variable = false;
        return own;
    }

    Origins traced_call(const Expression& call, size_t function) {
        const std::vector<size_t>& parameters = tree_.functions[function].parameters;
        for (size_t index = 0; index < parameters.size(); ++index) {
            const SyntaxTree::Variable& parameter = tree_.variables[parameters[index]];
            const Origins& given = origins_[call.parts[index]];
            if (parameter.type.array_depth > 0)
                slots_.join(slots_.of_variable(parameters[index]), given);
            if (!parameter.type.is_real()) continue;
            const int count = origin_count(parameter.type);
            const bool fits = given.is_variable && given.word.empty() && given.size == count;
            code_.edits.before[call.last] +=
                ", " + (!parameter.is_output ? tested(call.parts[index]).fitted(count)
                        : fits               ? given.code
                                             : slots_.slot("", parameter.type).code);
        }
        if (!has_reals(call.type)) return {};
        Origins result = slots_.of_result(function);
        result.is_variable = result.is_tested = false;
        result.site = sites_.of_call(call);
        return result;
    }

    Origins called(const Expression& call) {
        if (call.function && slots_.is_traced(*call.function))
            return traced_call(call, *call.function);
        const std::string& name = code_.word(call);
        const auto starts_with = [&](std::string_view prefix) { return name.starts_with(prefix); };
        if (name.starts_with("rn_trap_")) {
            code_.edits.replaced[call.at] =
                format_text("rn_blamed = {}; {}", origins_[call.parts[0]].fitted(1), name);
        }
        if (std::ranges::any_of(split("rn_set_ rn_add_ rn_min_ rn_max_", ' '), starts_with))
            pass_on(call.parts.back(), call.type, {.code = "rn_blamed", .is_common = true});
        if (!has_reals(call.type)) return {};
        if (listed("rn_checked rn_widen rn_narrow", name)) return unassignable(call.parts.back());
        if (call.function && name.ends_with("_into")) return assigned(call, sites_.of_call(call));
        if (call.type.array_depth > 0 || sites_.is_input(call) || name.starts_with("rn_set_") ||
            listed("modf frexp", name)) {
            return {.is_tested = false, .site = sites_.of_call(call)};
        }
        return operation(call, sites_.of_call(call),
                         call.function || listed(mixing_functions, name));
    }

    Origins unassignable(size_t index) const {
        Origins origins = origins_[index];
        origins.is_variable = false;
        return origins;
    }

    Origins origins_of(const Expression& whole) {
        switch (whole.kind) {
            case Kind::variable: return read(whole);
            case Kind::group: return origins_[whole.parts[0]];
            case Kind::sequence:
            case Kind::unary:
            case Kind::step: return unassignable(whole.parts.back());
            case Kind::index: return element(whole);
            case Kind::member: return member(whole);
            case Kind::list: return aggregate(whole);
            case Kind::constructor: return constructed(whole);
            case Kind::choice: return chosen(whole);
            case Kind::call: return called(whole);
            case Kind::binary:
                if (!whole.type.is_real()) return {};
                return operation(whole, sites_.of_operator(whole), multiplies_by_matrix(whole));
            case Kind::assignment: {
                const bool computes = code_.word(whole) != "=" && whole.type.is_real();
                return assigned(whole,
                                computes ? std::optional(sites_.of_operator(whole)) : std::nullopt);
            }
            default: return {};
        }
    }

    CheckedCode& code_;
    const SyntaxTree& tree_;
    OriginSites sites_;
    OriginSlots slots_;
    /// By the index of the expression.
    std::vector<Origins> origins_;
};

}  // namespace

CheckedShader trace_origins(CheckedCode& code, const Slots& slots, Lists lists,
                            const std::vector<std::string>& fields) {
    return OriginTracer(code, fields).trace(slots, std::move(lists));
}

}  // namespace runnel
