#include "viewer/text/completion.hpp"

#include <tuple>

#include "runnel/core/text.hpp"
#include "viewer/text/characters.hpp"

namespace runnel::viewer {
namespace {

constexpr size_t min_unasked_letters = 2;
/// How far from a name its comment's start, its signature's end or its call's start is looked for.
constexpr size_t name_reach = 300;

/// The part of its line that comes before a place, as far as `name_reach`.
std::string_view line_before(std::string_view text, size_t at) {
    const std::string_view near = text.substr(0, at).substr(at - std::min(at, name_reach));
    return near.substr(near.rfind('\n') + 1);
}

std::string_view word_ending_at(std::string_view text, size_t end) {
    return text.substr(0, end).substr(word_start(text, end));
}

/// The signature, if the name in `word` is that of a function or macro that is declared there.
std::string declared_signature(std::string_view text, TextRange word) {
    const std::string_view rest = text.substr(word.end, name_reach);
    const size_t close = rest.find(')');
    if (!trim(rest).starts_with('(') || close == std::string_view::npos) return {};
    const std::string_view lead = trim(line_before(text, word.begin));
    const std::string_view type = word_ending_at(lead, lead.size());
    if (type.empty() || type == "return" || type == "else") return {};
    if (lead.starts_with('#') && lead != "#define") return {};
    std::string signature = type == "define" ? "" : std::string(type) + " ";
    for (const char byte : text.substr(word.begin, word.size() + close + 1)) {
        const bool is_space = static_cast<unsigned char>(byte) <= ' ';
        if (!is_space || !signature.ends_with(' ')) signature += is_space ? ' ' : byte;
    }
    return signature;
}

/// Adds the words of a text that start with `prefix`, except the one at `skipped`.
void add_words(std::string_view text, std::string_view prefix, size_t skipped, bool after_dot,
               Vocabulary& names) {
    if (prefix.empty()) return;
    for (size_t at = 0; (at = text.find(prefix, at)) != std::string_view::npos;) {
        const TextRange word{at, word_end(text, at)};
        at = word.end;
        const char before = word.begin > 0 ? text[word.begin - 1] : ' ';
        if (is_word_byte(before) || word.begin == skipped || (before == '.' && !after_dot))
            continue;
        const std::string_view name = text.substr(word.begin, word.size());
        const auto known = names.find(name);
        const bool may_declare = word.end < text.size() && text[word.end] == '(' && before == ' ';
        if (known != names.end() && (!known->second.detail.empty() || !may_declare)) continue;
        const std::string_view lead = line_before(text, word.begin);
        if (lead.find("//") != std::string_view::npos || trim(lead).starts_with('*')) continue;
        KnownName& meaning = names[std::string(name)];
        if (meaning.kind == KnownName::Kind::own) meaning.detail = declared_signature(text, word);
    }
}

/// The known names that start with the text in `typed`, and can stand there.
Vocabulary names_starting(const TextBuffer& buffer, TextRange typed, Language language,
                          const NameSources& sources) {
    const std::string_view text = buffer.text();
    const std::string_view prefix = buffer.text(typed);
    Vocabulary names;
    const auto add = [&, lower = lower_case(prefix)](const Vocabulary& from, auto wanted) {
        for (const auto& [name, meaning] : from) {
            if (wanted(meaning) && lower_case(name).starts_with(lower))
                names.emplace(name, meaning);
        }
    };
    const auto any = [](const KnownName&) { return true; };
    const bool after_dot = typed.begin > 0 && text[typed.begin - 1] == '.';
    if (language != Language::glsl) {
        add(sources.vocabulary,
            [](const KnownName& name) { return name.kind == KnownName::Kind::sketch; });
    } else if (!after_dot) {
        add(sources.vocabulary, any);
    } else if (const auto owner = sources.vocabulary.find(word_ending_at(text, typed.begin - 1));
               owner != sources.vocabulary.end()) {
        if (owner->first == "next" || owner->first == "other") {
            add(sources.vocabulary, [](const KnownName& name) { return name.is_field; });
        }
        if (owner->first == "brush") add(brush_members(), any);
        if (owner->second.is_field) add(field_members(), any);
        return names;
    }
    add_words(text, prefix, typed.begin, after_dot, names);
    if (language != Language::glsl) return names;
    for (const std::string_view file : sources.other_files) {
        add_words(file, prefix, std::string_view::npos, after_dot, names);
    }
    return names;
}

}  // namespace

std::vector<Suggestion> suggest_names(const TextBuffer& buffer, Highlighter& syntax,
                                      const NameSources& sources, bool asked) {
    const std::string& text = buffer.text();
    const TextRange typed{word_start(text, buffer.cursor()), buffer.cursor()};
    const std::string_view prefix = buffer.text(typed);
    if (!buffer.selection().empty() || (!prefix.empty() && is_digit_byte(prefix[0]))) return {};
    if (!asked) {
        const bool after_next = buffer.text({0, typed.begin}).ends_with("next.");
        if (prefix.size() < min_unasked_letters && !after_next) return {};
        if (word_end(text, typed.end) > typed.end) return {};
        // A manifest names its fields and params inside strings.
        const bool is_quiet = syntax.language() == Language::toml
                                  ? syntax.kind_at(typed.end - 1) == SyntaxToken::Kind::comment
                                  : syntax.is_prose(typed.end - 1);
        if (is_quiet) return {};
    }
    Vocabulary names = names_starting(buffer, typed, syntax.language(), sources);
    if (!asked && names.contains(prefix)) return {};
    std::vector<Suggestion> suggestions;
    suggestions.reserve(names.size());
    for (auto& [name, meaning] : names) suggestions.push_back({name, std::move(meaning)});
    std::ranges::stable_sort(suggestions, {}, [&](const Suggestion& suggestion) {
        return std::tuple(!suggestion.name.starts_with(prefix), suggestion.meaning.kind,
                          suggestion.name.size());
    });
    return suggestions;
}

std::optional<CallHint> call_hint(const TextBuffer& buffer, Highlighter& syntax,
                                  const NameSources& sources) {
    const std::string_view lead = line_before(buffer.text(), buffer.cursor());
    if (syntax.language() != Language::glsl) return std::nullopt;
    int depth = 0;
    int commas = 0;
    size_t open = lead.size();
    while (open > 0 && depth >= 0) {
        const char byte = lead[--open];
        if (byte == ')' || byte == ']') ++depth;
        if (byte == '(' || byte == '[') --depth;
        if (byte == ',' && depth == 0) ++commas;
    }
    if (depth >= 0 || lead[open] != '(') return std::nullopt;
    const size_t end = buffer.cursor() - lead.size() + open;
    const TextRange word{word_start(buffer.text(), end), end};
    if (word.size() == 0 || syntax.is_prose(end)) return std::nullopt;
    const Vocabulary names = names_starting(buffer, word, syntax.language(), sources);
    const auto known = names.find(buffer.text(word));
    if (known == names.end() || known->second.kind == KnownName::Kind::sketch) return std::nullopt;
    const std::string& signature = known->second.detail;
    if (!signature.ends_with(')')) return std::nullopt;
    size_t begin = signature.find('(') + 1;
    for (; commas > 0 && signature.find(',', begin) != std::string::npos; --commas) {
        begin = signature.find(',', begin) + 1;
    }
    return CallHint{signature, {begin, commas > 0 ? begin : signature.find_first_of(",)", begin)}};
}

}  // namespace runnel::viewer
