#pragma once

#include "viewer/text/syntax.hpp"
#include "viewer/text/vocabulary.hpp"

namespace runnel::viewer {

/// Where the names of a sketch come from.
struct NameSources {
    Vocabulary vocabulary;
    /// The texts of its other GLSL files.
    std::vector<std::string_view> other_files;
};

struct Suggestion {
    std::string name;
    KnownName meaning;
};

/// The names that could finish the word before the cursor, best first. Unless they are `asked` for,
/// there are none in a comment, after one letter, or after a whole name that is known.
std::vector<Suggestion> suggest_names(const TextBuffer& buffer, Highlighter& syntax,
                                      const NameSources& sources, bool asked);

/// The function whose arguments the cursor is among.
struct CallHint {
    std::string signature;
    /// The present argument, within `signature`.
    TextRange argument;
};

std::optional<CallHint> call_hint(const TextBuffer& buffer, Highlighter& syntax,
                                  const NameSources& sources);

}  // namespace runnel::viewer
