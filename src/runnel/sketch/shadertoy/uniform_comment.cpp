#include "runnel/sketch/shadertoy/uniform_comment.hpp"

#include <cmath>

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {
namespace {

/// A comment's words in lower case. Brackets and ".." are words too, and other punctuation is not.
class CommentWords {
public:
    explicit CommentWords(std::string_view comment) {
        std::string text = replace_all(lower_case(comment), "...", "..");
        for (const char* mark : {"..", "[", "]"})
            text = replace_all(text, mark, format_text(" {} ", mark));
        for (const char* mark : {",", ";", ":", "=", "(", ")", "\t"})
            text = replace_all(text, mark, " ");
        for (std::string_view word : split(text, ' ')) {
            if (word != ".." && word.ends_with('.')) word.remove_suffix(1);
            if (!word.empty()) words_.emplace_back(word);
        }
    }

    size_t size() const { return words_.size(); }
    std::string word(size_t at) const { return at < size() ? words_[at] : ""; }

    std::optional<double> number(size_t at) const {
        if (word(at) == "true" || word(at) == "false") return word(at) == "true" ? 1 : 0;
        const std::optional<double> value = parse_number(word(at));
        return value && std::isfinite(*value) ? value : std::nullopt;
    }

private:
    std::vector<std::string> words_;
};

/// Reads the numbers after the word "default" at `at`. Returns the last word that it took.
size_t read_comment_defaults(const CommentWords& words, size_t at, size_t count,
                             UniformComment& comment) {
    if (count > 1 && (words.word(at + 1) == "[" || words.word(at + 1).find("vec") <= 1)) ++at;
    std::vector<double> values;
    for (; values.size() < count && words.word(at + 2) != ".."; ++at) {
        const std::optional<double> value = words.number(at + 1);
        if (!value) break;
        values.push_back(*value);
    }
    if (values.size() == 1) comment.defaults.assign(count, values[0]);
    if (values.size() == count) comment.defaults = values;
    return at;
}

}  // namespace

UniformComment read_uniform_comment(std::string_view text, size_t count) {
    const CommentWords words(text);
    UniformComment comment;
    const auto take_range = [&](std::optional<double> low, std::optional<double> high) {
        if (!low || !high) return;
        comment.min = low;
        comment.max = high;
    };
    for (size_t at = 0; at < words.size(); ++at) {
        const std::string word = words.word(at);
        if (word == "..") take_range(words.number(at - 1), words.number(at + 1));
        if (word == "[" && words.word(at + 3) == "]")
            take_range(words.number(at + 1), words.number(at + 2));
        if (word == "min" && words.number(at + 1)) comment.min = words.number(at + 1);
        if (word == "max" && words.number(at + 1)) comment.max = words.number(at + 1);
        if (word == "default") at = read_comment_defaults(words, at, count, comment);
        comment.is_color |= listed("color colour", word);
        if (const auto channels = parse_hex_color(word); channels && count >= 3) {
            comment.is_color = true;
            comment.defaults = *channels;
            comment.defaults.resize(count, 1);
        }
    }
    if (comment.min && comment.max && *comment.min >= *comment.max)
        comment.min = comment.max = std::nullopt;
    return comment;
}

}  // namespace runnel
