#include "runnel/glsl/rewrites/word_arrays.hpp"

#include <algorithm>
#include <array>

#include "runnel/core/text.hpp"
#include "runnel/glsl/code_parser.hpp"
#include "runnel/glsl/preprocessor.hpp"

namespace runnel {
namespace {

std::string word_type_for(const GlslType& type) {
    constexpr std::array names{"uvec2", "uvec4", "rn_Words3", "rn_Words4"};
    return names.at(type.rows - 1);
}

/// Collects the edits, and the global variables that they need.
class WordArrayEditor {
public:
    explicit WordArrayEditor(const std::vector<Token>& tokens) : tokens_(tokens) {}

    CodeEdits edits;
    std::string variables;

    /// `double a, b[2];` becomes `double a; uvec2 b[2];`.
    void declare(const DoubleArrays::Declarator& declared) {
        const bool is_array = DoubleArrays::includes(declared.type);
        const std::string type =
            is_array ? word_type_for(declared.type) : tokens_[declared.type_name].text;
        if (!declared.comma) {
            if (is_array) edits.replaced[declared.type_name] = type;
        } else if (is_array != last_was_array_[declared.type_name]) {
            edits.replaced[*declared.comma] =
                format_text(";{} {} ", text_of(declared.first, declared.type_name), type);
        }
        last_was_array_[declared.type_name] = is_array;
    }

    /// The calls that convert words are no constant expressions, so a declaration with one loses
    /// its `const`.
    void drop_const(const DoubleArrays::Declarator& declared) {
        const auto edited = edits.before.lower_bound(declared.type_name);
        if (edited == edits.before.end() || tokens_[declared.first] != "const") return;
        for (size_t at = declared.type_name; at < edited->first; ++at) {
            if (tokens_[at] == ";") return;
        }
        edits.replaced[declared.first] = "";
    }

    /// Returns false if the use cannot be rewritten.
    bool rewrite(const DoubleArrays::Use& use) {
        const Span& value = use.value;
        const int rows = value.type.rows;
        switch (use.kind) {
            case DoubleArrays::Use::Kind::read: wrap(value, "rn_from_words{}(", rows); return true;
            case DoubleArrays::Use::Kind::insert:
                wrap(value, "rn_to_words{}(", rows);
                return tokens_[value.first] != "{";
            case DoubleArrays::Use::Kind::assign:
                wrap(use.given, "rn_to_words{}(" + new_variable(value.type) + " = ", rows);
                wrap(use.whole, "rn_from_words{}(", rows);
                return true;
            case DoubleArrays::Use::Kind::update: return rewrite_update(use);
            default: return true;
        }
    }

private:
    void wrap(const Span& span, const std::string& opening, int rows) {
        edits.wrap(span.first, span.last, replace_all(opening, "{}", std::to_string(rows)), ")");
    }

    /// The variable is precise, because NVIDIA's compiler does not carry that through the words.
    std::string new_variable(const GlslType& type) {
        std::string name = format_text("rn_element{}", variable_count_++);
        variables += format_text("precise {} {}; ", type.name(), name);
        return name;
    }

    /// The edited tokens from `first` up to `end`.
    std::string text_of(size_t first, size_t end) const {
        const auto edit = [](const TokenEdits& all, size_t at, const std::string& unedited) {
            return all.contains(at) ? all.at(at) : unedited;
        };
        std::string text;
        for (size_t at = first; at < end; ++at) {
            text += " " + edit(edits.before, at, "") + edit(edits.replaced, at, tokens_[at].text) +
                    edit(edits.after, at, "");
        }
        return text;
    }

    /// The change is made to a variable, which is loaded before it and stored after it. That names
    /// the element twice, so its index must have no side effect.
    bool rewrite_update(const DoubleArrays::Use& use) {
        const auto& [type, first, last] = use.value;
        const GlslType& result = use.whole.type;
        const bool is_void = result.struct_name == "void";
        const std::string element = text_of(first, last + 1);
        for (size_t at = first; at <= last; ++at) {
            if (tokens_[at].is_one_of("++ -- = += -= *= /= %= &= |= ^= <<= >>=")) return false;
            edits.before.erase(at);
            edits.after.erase(at);
            edits.replaced[at] = "";
        }
        if (!is_void && (result.base == GlslType::Base::other || result.array_depth > 0))
            return false;
        const std::string variable = edits.replaced[first] = new_variable(type);
        const std::string kept = is_void ? "" : new_variable(result);
        edits.wrap(use.whole.first, use.whole.last,
                   format_text("({} = rn_from_words{}({}), {}", variable, type.rows, element,
                               is_void ? "" : kept + " = "),
                   format_text(",{} = rn_to_words{}({}){})", element, type.rows, variable,
                               is_void ? "" : ", " + kept));
        return true;
    }

    const std::vector<Token>& tokens_;
    /// For each declaration, by the token of its type.
    std::map<size_t, bool> last_was_array_;
    int variable_count_ = 0;
};

std::optional<Shader> rewrite_double_arrays(const Shader& shader) {
    SourceText text = preprocess(shader.lines(), {{"__VERSION__", 430}});
    const std::vector<Token> tokens = tokenize(text);
    const ParsedCode parsed = parse_code(text, tokens, {.find = builtin_variable},
                                         {.fuses_multiply_adds = false, .only_types = true});
    const DoubleArrays& arrays = parsed.double_arrays;
    if (parsed.syntax_error || arrays.uses.empty()) return std::nullopt;
    WordArrayEditor editor(tokens);
    for (const DoubleArrays::Use& use : arrays.uses) {
        if (!editor.rewrite(use)) return std::nullopt;
    }
    for (const DoubleArrays::Declarator& declared : arrays.declarators) {
        editor.drop_const(declared);
        editor.declare(declared);
    }
    apply_edits(text, tokens, editor.edits.combined(tokens));

    // The library shares a line with the first code, since __LINE__ must not change.
    std::string library;
    for (const SourceLine& line : engine_text("compute/word_arrays.glsl")) library += line.code;
    std::ranges::find_if(text, [](const SourceLine& line) {
        return !trim(line.code).empty() && !trim(line.code).starts_with('#');
    })->code.insert(0, library + editor.variables);
    return shader.with_lines(std::move(text));
}

}  // namespace

std::optional<Shader> with_word_arrays(const Shader& shader) {
    const std::string request = format_text("#define {} 1", word_arrays_macro);
    if (std::ranges::count(shader.lines(), request, &SourceLine::code) == 0) return std::nullopt;
    try {
        return rewrite_double_arrays(shader);
    } catch (const InputError&) {
        // Generated code may pass the limits that are set on users' code.
        return std::nullopt;
    }
}

}  // namespace runnel
