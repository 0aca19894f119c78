#include "viewer/text/error_marks.hpp"

#include "runnel/core/origin.hpp"
#include "runnel/core/text.hpp"
#include "viewer/text/characters.hpp"
#include "viewer/text/search.hpp"

namespace runnel::viewer {

std::vector<ErrorMark> error_marks(const std::vector<std::string>& messages) {
    constexpr std::string_view separator = ": error: ";
    std::vector<ErrorMark> marks;
    for (const std::string& message : messages) {
        for (const std::string_view line : split(message, '\n')) {
            if (const std::optional<Origin> origin = origin_of(line)) {
                marks.push_back(
                    {origin->file, origin->line - 1,
                     std::string(line.substr(line.find(separator) + separator.size()))});
            }
        }
    }
    return marks;
}

TextRange blamed_part(std::string_view line, std::string_view message) {
    // Mesa quotes as in `name', NVIDIA as in "name", and AMD and Runnel as in 'name'.
    constexpr std::string_view quotes = "`'\"";
    for (size_t at = 0; (at = message.find_first_of(quotes, at)) != std::string_view::npos;) {
        const size_t end = word_end(message, ++at);
        if (message.find_first_of(quotes, at) != end) continue;
        const std::vector<TextRange> found =
            find_all(line, {std::string(message.substr(at, end - at)), true, true});
        if (!found.empty()) return found.front();
    }
    const size_t begin = indentation_of(line).size();
    return {begin, begin + trim(line).size()};
}

}  // namespace runnel::viewer
