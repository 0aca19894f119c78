#pragma once

#include "viewer/text/text_buffer.hpp"

namespace runnel::viewer {

struct SearchQuery {
    std::string text;
    bool matches_case = false;
    bool whole_words = false;

    bool operator==(const SearchQuery&) const = default;
};

/// The matches in order, none overlapping another. Only ASCII letters have a case.
std::vector<TextRange> find_all(std::string_view text, const SearchQuery& query);
/// Selects the first match that starts at or after `from`, or the last one before it. It goes
/// round the ends of the text.
void select_match(TextBuffer& buffer, const std::vector<TextRange>& matches, size_t from,
                  bool backward);
/// Replaces all the matches in one step.
void replace_matches(TextBuffer& buffer, const std::vector<TextRange>& matches,
                     std::string_view replacement);

}  // namespace runnel::viewer
