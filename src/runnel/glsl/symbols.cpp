#include "runnel/glsl/symbols.hpp"

#include <algorithm>
#include <climits>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// Ranks an argument's conversion: lower is a better match, and nothing means it is impossible.
std::optional<int> conversion_cost(const GlslType& from, const GlslType& to, bool widening) {
    using enum GlslType::Base;
    if (from == to) return 0;
    if (from == GlslType{}) return 1;
    if (from.is_complex != to.is_complex) {
        // The edited code has vectors for complex numbers, so the driver takes one for the other.
        constexpr int complex_cost = 3;
        const bool is_real = to.is_complex && from.is_number() && from.is_scalar();
        GlslType changed = is_real ? complex_type(from.base) : from;
        changed.is_complex = to.is_complex;
        const std::optional<int> cost = conversion_cost(changed, to, widening);
        return cost && (widening || !is_real) ? std::optional(*cost + complex_cost) : std::nullopt;
    }
    if (from.base == float32 && !widening) return std::nullopt;
    if (converts_implicitly(from, to)) return from.is_integer() && to.base == float64 ? 2 : 1;
    // A pass of doubles may hand a double to a function that says float.
    const bool narrows = widening && to.base == float32 && from == to.with_base(float64);
    return narrows ? std::optional(100) : std::nullopt;
}

}  // namespace

std::optional<Symbol> builtin_variable(const std::string& name) {
    using enum GlslType::Base;
    if (listed("true false", name)) return Symbol{{boolean}, true, true};
    if (name == "__LINE__") return Symbol{{int32}, true, true};
    if (name == "gl_FragCoord") return Symbol{.type = {float32, 4}, .stored_as_float = true};
    if (name == "gl_WorkGroupSize") return Symbol{{uint32, 3}, true, true};
    if (listed("gl_GlobalInvocationID gl_LocalInvocationID gl_NumWorkGroups gl_WorkGroupID", name))
        return Symbol{{uint32, 3}};
    if (name.starts_with("gl_Max")) return Symbol{{}, true};
    return name.starts_with("gl_") ? std::optional(Symbol{{uint32}}) : std::nullopt;
}

Symbol Symbols::find(const std::string& name) const {
    for (size_t depth = scopes_.size(); depth-- > 0;) {
        const auto found = scopes_[depth].find(name);
        if (found != scopes_[depth].end()) return found->second;
    }
    if (const auto* named = field(name)) return {.type = named->type, .stored_as_float = true};
    return outer_.find(name).value_or(Symbol{});
}

std::string Symbols::key_of(const std::string& name) const {
    const Symbol symbol = find(name);
    return symbol.key.empty() ? name : symbol.key;
}

const OuterNames::Field* Symbols::field(const std::string& name) const {
    const auto found = outer_.fields.find(name);
    return found == outer_.fields.end() ? nullptr : &found->second;
}

std::optional<GlslType> Symbols::builtin(const std::string& name) const {
    if (!outer_.has_complex_numbers || !listed("complex dcomplex", name) ||
        structs.contains(name) || functions.contains(name) || find(name).type != GlslType{}) {
        return builtin_type(name);
    }
    return complex_type(name == "complex" ? GlslType::Base::float32 : GlslType::Base::float64);
}

GlslType Symbols::member_type(const GlslType& whole, const std::string& name) const {
    if (whole.base != GlslType::Base::other) return {whole.base, static_cast<int>(name.size())};
    const auto members = structs.find(whole.struct_name);
    if (members == structs.end()) return {};
    const auto member = std::ranges::find(members->second, name, &Member::name);
    return member == members->second.end() ? GlslType{} : member->type;
}

UserFunction* Symbols::overload(const std::string& name, const std::vector<GlslType>& arguments,
                                bool widening) {
    const auto overloads = functions.find(name);
    if (overloads == functions.end()) return nullptr;
    UserFunction* best = nullptr;
    int best_cost = INT_MAX;
    for (UserFunction& function : overloads->second) {
        std::optional<int> cost = 0;
        if (function.parameters.size() != arguments.size()) continue;
        for (size_t index = 0; cost && index < arguments.size(); ++index) {
            const GlslType& parameter = function.parameters[index];
            const auto one = function.outputs.contains(index)
                                 ? conversion_cost(parameter, arguments[index], widening)
                                 : conversion_cost(arguments[index], parameter, widening);
            cost = one ? std::optional(*cost + *one) : std::nullopt;
        }
        if (!cost || *cost >= best_cost) continue;
        best = &function;
        best_cost = *cost;
    }
    return best;
}

}  // namespace runnel
