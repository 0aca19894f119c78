// Has each index and texel fetch of the user's code call sketch/codegen/access_checks.glsl.

#include "runnel/core/text.hpp"
#include "runnel/sketch/codegen/shared_accesses.hpp"

namespace runnel {
namespace {

class AccessChecker {
public:
    explicit AccessChecker(CheckedCode& code) : code_(code), shared_(code) {}

    CheckedShader check(const Slots& slots, Lists lists) {
        const std::vector<Expression>& all = code_.tree().expressions;
        for (size_t index = 0; index < all.size(); ++index) {
            const Expression& expression = all[index];
            if (expression.is_fixed || expression.is_constant || !code_.is_users(expression.at))
                continue;
            if (expression.kind == Kind::index) {
                shared_.read(expression.parts[1]);
                check_index(expression);
            }
            if (expression.kind == Kind::call) check_fetch(expression);
            shared_.visit(index);
        }
        const SourceText groups = shared_.support(slots, lists);
        Slots own = slots;
        own["GROUPS"] = flag(!groups.empty());
        std::vector<Slots>& fetched = lists["FETCHED"];
        for (const int axes : fetched_axes_) {
            fetched.push_back({{"AXES", std::to_string(axes)},
                               {"SAMPLER", format_text("sampler{}D", axes)},
                               {"PADDING", axes == 2 ? ", 0" : ""}});
        }
        SourceText support = fill_template("sketch/codegen/access_checks.glsl", own, lists);
        support.insert(support.end(), groups.begin(), groups.end());
        CheckedShader checked = code_.finish(support);
        checked.barriers = shared_.barriers();
        checked.checks_groups = !groups.empty();
        return checked;
    }

private:
    using Expression = SyntaxTree::Expression;
    using Kind = Expression::Kind;

    /// Declares a variable of the type that a function returns, and gives its name.
    std::optional<std::string> example_result(size_t index) {
        const SyntaxTree::Function& function = code_.tree().functions[index];
        if (!code_.is_editable(function.first)) return std::nullopt;
        const std::string name = format_text("rn_example_{}", index);
        code_.edits.before.try_emplace(
            function.first,
            format_text("{} {}; ", code_.text_of(function.type_name, function.name - 1), name));
        return name;
    }

    /// GLSL of the expression's type that does nothing, so that its .length() can be asked.
    std::optional<std::string> example_of(const Expression& expression) {
        const auto extended = [&](const std::string& ending) {
            const std::optional<std::string> whole = example_of(code_.part(expression, 0));
            return whole ? std::optional(*whole + ending) : std::nullopt;
        };
        switch (expression.kind) {
            case Kind::variable: return code_.word(expression);
            case Kind::member: return extended("." + code_.word(expression));
            case Kind::index: {
                const Expression& whole = code_.part(expression, 0);
                return whole.kind == Kind::constructor && !whole.parts.empty()
                           ? example_of(code_.part(whole, 0))
                           : extended("[0]");
            }
            case Kind::group:
            case Kind::sequence:
            case Kind::assignment:
            case Kind::choice: return example_of(code_.tree().expressions[expression.parts.back()]);
            case Kind::call:
                return expression.function ? example_result(*expression.function) : std::nullopt;
            default: return std::nullopt;
        }
    }

    /// GLSL for the number of indices that the expression takes.
    std::optional<std::string> size_of(const Expression& whole) {
        const GlslType& type = whole.type;
        if (type.array_depth == 0) {
            return type.rows > 1
                       ? std::optional(std::to_string(type.columns > 1 ? type.columns : type.rows))
                       : std::nullopt;
        }
        if (whole.kind == Kind::constructor) return std::to_string(whole.parts.size());
        if (const auto example = example_of(whole)) return *example + ".length()";
        const bool has_like_part = whole.kind == Kind::group || whole.kind == Kind::choice;
        if (has_like_part) return size_of(code_.tree().expressions[whole.parts.back()]);
        if (whole.kind != Kind::index) return std::nullopt;
        const Expression& outer = code_.part(whole, 0);
        return outer.kind == Kind::constructor && !outer.parts.empty()
                   ? size_of(code_.part(outer, 0))
                   : std::nullopt;
    }

    std::string name_of(const Expression& whole) const {
        if (whole.kind == Kind::variable || whole.kind == Kind::member)
            return format_text("'{}'", code_.word(whole));
        if (whole.kind == Kind::group) return name_of(code_.part(whole, 0));
        if (whole.kind == Kind::index) return "an item of " + name_of(code_.part(whole, 0));
        return whole.type.array_depth > 0 ? "an array"
               : whole.type.columns > 1   ? "a matrix"
                                          : "a vector";
    }

    void check_index(const Expression& element) {
        const Expression& whole = code_.part(element, 0);
        const Expression& index = code_.part(element, 1);
        // The compiler checks a constant. Runnel's own indices are within bounds.
        if (index.is_constant || listed("rn_i rn_within_array", code_.word(index))) return;
        const std::optional<std::string> size = size_of(whole);
        if (!size) return;
        const bool is_unsigned = index.type.base == GlslType::Base::uint32;
        const int site = code_.site(
            element.at, is_unsigned ? CheckSite::Kind::unsigned_index : CheckSite::Kind::index,
            name_of(whole));
        code_.wrap(index, "rn_checked_index((", format_text("), {}, {})", *size, site));
    }

    void check_fetch(const Expression& call) {
        if (call.function || call.parts.empty() ||
            !listed("texelFetch texelFetchOffset", code_.word(call)))
            return;
        const Expression& sampler = code_.part(call, 0);
        if (!listed("sampler2D sampler3D", sampler.type.struct_name)) return;
        const bool is_flat = sampler.type.struct_name == "sampler2D";
        fetched_axes_.insert(is_flat ? 2 : 3);
        const int site =
            code_.site(call.at, is_flat ? CheckSite::Kind::texel_2d : CheckSite::Kind::texel_3d,
                       name_of(sampler));
        code_.edits.replaced[call.at] = "rn_checked_fetch";
        code_.edits.before[call.last] += format_text(", {}", site);
    }

    CheckedCode& code_;
    SharedAccesses shared_;
    std::set<int> fetched_axes_;
};

}  // namespace

CheckedShader check_accesses(CheckedCode& code, const Slots& slots, Lists lists) {
    return AccessChecker(code).check(slots, std::move(lists));
}

}  // namespace runnel
