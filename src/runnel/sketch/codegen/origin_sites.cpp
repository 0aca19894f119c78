#include "runnel/sketch/codegen/origin_sites.hpp"

#include <algorithm>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

using SiteKind = CheckSite::Kind;

/// What the user wrote where the code now calls one of the engine's functions, such as rn_arcsinf.
std::string written_function(const std::string& generated) {
    if (generated.find("quotient") != std::string::npos) return "a division";
    // A name comes before those that it contains.
    constexpr std::string_view names =
        "acosh asinh atanh acos asin atan cosh sinh tanh distance cos sin tan exp2 log2 ldexp exp "
        "log pow erfc erf inversesqrt sqrt inverse length normalize mod smoothstep refract";
    const std::string spelling = replace_all(generated, "arc", "a");
    for (const std::string_view name : split(names, ' ')) {
        if (spelling.find(name) != std::string::npos) return format_text("{}()", name);
    }
    return "the arithmetic";
}

bool reads_texture(std::string_view function) {
    return function.starts_with("texture") || function.starts_with("texelFetch");
}

}  // namespace

int OriginSites::site(const Expression& expression, SiteKind kind, const std::string& name) {
    if (!code_.is_users(expression.at)) return 0;
    // A constant such as 1.0 / 0.0 is infinite on purpose.
    if (kind == SiteKind::arithmetic && expression.is_constant) kind = SiteKind::input;
    return code_.site(expression.at, kind, name) |
           (kind == SiteKind::arithmetic ? arithmetic_origin : 0);
}

int OriginSites::of_read(const Expression& read) {
    using Kind = Expression::Kind;
    const std::string& name = code_.word(read);
    if (read.kind == Kind::variable) {
        const SyntaxTree::Variable* variable =
            read.variable ? &code_.tree().variables[*read.variable] : nullptr;
        const bool is_own = variable != nullptr && code_.is_users(variable->name);
        if (is_own && variable->is_constant)
            return code_.site(variable->name, SiteKind::input,
                              format_text("the constant '{}'", name));
        const bool is_field = !is_own && std::ranges::count(fields_, name) > 0;
        return site(read, SiteKind::input,
                    format_text("{}'{}'", is_field ? "the field " : "", name));
    }
    const std::string& whole = code_.part(read, 0).type.struct_name;
    if (whole == "rn_Total") return site(read, SiteKind::total, "the total of pair()");
    const bool is_field = listed("rn_Next rn_Other", whole);
    return site(read, SiteKind::input, format_text("{}'{}'", is_field ? "the field " : "", name));
}

int OriginSites::of_operator(const Expression& operation) {
    const bool divides = code_.word(operation).starts_with('/');
    return site(operation, SiteKind::arithmetic, divides ? "a division" : "an overflow");
}

std::optional<std::string> OriginSites::field_read_by(std::string_view function) const {
    for (const std::string_view how : split("near item at sample load add min max", ' ')) {
        const std::string prefix = format_text("rn_{}_", how);
        if (function.starts_with(prefix)) return std::string(function.substr(prefix.size()));
    }
    return std::nullopt;
}

bool OriginSites::is_input(const Expression& call) const {
    const std::string& name = code_.word(call);
    return call.function ? field_read_by(name).has_value()
                         : reads_texture(name) || name.ends_with("BitsToFloat") ||
                               name.find("pack") != std::string::npos;
}

int OriginSites::of_call(const Expression& call) {
    const std::string& name = code_.word(call);
    if (name == "rn_load_rn_total") return site(call, SiteKind::total, "the total of pair()");
    if (const auto field = field_read_by(name))
        return site(call, SiteKind::input, format_text("the field '{}'", *field));
    if (!call.function && reads_texture(name) && !call.parts.empty()) {
        return site(call, SiteKind::input,
                    format_text("the texture '{}'", code_.word(code_.part(call, 0))));
    }
    if (call.function && code_.is_editable(code_.tree().functions[*call.function].name))
        return site(call, SiteKind::input, name + "()");
    if (name == "fma") return of_operator(call);
    return site(call, is_input(call) ? SiteKind::input : SiteKind::arithmetic,
                call.function ? written_function(name) : name + "()");
}

}  // namespace runnel
