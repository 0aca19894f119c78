#include "viewer/text/search.hpp"

#include "runnel/core/text.hpp"
#include "viewer/text/characters.hpp"

namespace runnel::viewer {

std::vector<TextRange> find_all(std::string_view text, const SearchQuery& query) {
    if (query.text.empty()) return {};
    if (!query.matches_case) {
        return find_all(lower_case(text), {lower_case(query.text), true, query.whole_words});
    }
    const auto splits_word = [&](size_t at) {
        return at > 0 && at < text.size() && is_word_byte(text[at - 1]) && is_word_byte(text[at]);
    };
    std::vector<TextRange> matches;
    for (size_t at = 0; (at = text.find(query.text, at)) != std::string_view::npos;) {
        const size_t end = at + query.text.size();
        if (query.whole_words && (splits_word(at) || splits_word(end))) {
            ++at;
        } else {
            matches.push_back({at, end});
            at = end;
        }
    }
    return matches;
}

void select_match(TextBuffer& buffer, const std::vector<TextRange>& matches, size_t from,
                  bool backward) {
    if (matches.empty()) return;
    const auto next = static_cast<size_t>(
        std::ranges::lower_bound(matches, from, {}, &TextRange::begin) - matches.begin());
    const TextRange match = matches[(backward ? next + matches.size() - 1 : next) % matches.size()];
    buffer.select({match.begin, match.end});
}

void replace_matches(TextBuffer& buffer, const std::vector<TextRange>& matches,
                     std::string_view replacement) {
    std::string text;
    size_t at = 0;
    for (const TextRange& match : matches) {
        text += buffer.text({at, match.begin});
        text += replacement;
        at = match.end;
    }
    text += buffer.text({at, buffer.text().size()});
    buffer.assign(text);
}

}  // namespace runnel::viewer
