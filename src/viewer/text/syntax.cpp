#include "viewer/text/syntax.hpp"

#include "runnel/core/text.hpp"
#include "viewer/text/characters.hpp"

namespace runnel::viewer {
namespace {

constexpr std::string_view all_brackets = "()[]{}";
/// How many bytes away a bracket's partner is looked for, which keeps typing quick in any file.
constexpr size_t bracket_reach = 40'000;

/// Reads one line, a token at a time.
class LineScanner {
public:
    using Inside = Highlighter::Inside;
    using Kind = SyntaxToken::Kind;

    LineScanner(Language language, std::string_view line, Inside inside)
        : language_(language),
          line_(line),
          code_start_(indentation_of(line).size()),
          inside_(inside) {}

    Inside inside() const { return inside_; }

    /// The next token that starts before `limit`.
    std::optional<SyntaxToken> next(size_t limit) {
        for (limit = std::min(limit, line_.size()); at_ < limit; ++at_) {
            const size_t begin = at_;
            if (const std::optional<Kind> kind = read()) return SyntaxToken{*kind, {begin, at_}};
        }
        return std::nullopt;
    }

private:
    bool sees(std::string_view text) const { return line_.substr(at_).starts_with(text); }

    /// Moves past the token that starts here. Stays if none does.
    std::optional<Kind> read() {
        if (inside_ != Inside::nothing) return read_to_closer();
        const char byte = line_[at_];
        if (is_word_byte(byte)) return is_digit_byte(byte) ? read_number() : read_word();
        const bool is_toml = language_ == Language::toml;
        switch (byte) {
            case '.':
                if (at_ + 1 < line_.size() && is_digit_byte(line_[at_ + 1])) return read_number();
                return std::nullopt;
            case '/':
                if (language_ != Language::glsl) return std::nullopt;
                if (sees("/*")) return open(Inside::comment, 2);
                return sees("//") ? std::optional(read_rest(Kind::comment)) : std::nullopt;
            case '#':
                if (is_toml) return read_rest(Kind::comment);
                if (at_ != code_start_) return std::nullopt;
                at_ = word_end(line_, at_ + 1 + indentation_of(line_.substr(at_ + 1)).size());
                return Kind::directive;
            case '"':
                return is_toml && sees(R"(""")") ? open(Inside::double_quotes, 3) : read_string();
            case '\'':
                if (!is_toml) return std::nullopt;
                return sees("'''") ? open(Inside::single_quotes, 3) : read_string();
            case '[': return is_toml && at_ == code_start_ ? read_table() : std::nullopt;
            default: return std::nullopt;
        }
    }

    Kind open(Inside inside, size_t bytes) {
        inside_ = inside;
        at_ += bytes;
        return read_to_closer();
    }

    Kind read_to_closer() {
        const Kind kind = inside_ == Inside::comment ? Kind::comment : Kind::string;
        const std::string_view closer = inside_ == Inside::comment         ? "*/"
                                        : inside_ == Inside::double_quotes ? R"(""")"
                                                                           : "'''";
        const size_t found = line_.find(closer, at_);
        if (found == std::string_view::npos) return read_rest(kind);
        inside_ = Inside::nothing;
        at_ = found + closer.size();
        return kind;
    }

    Kind read_rest(Kind kind) {
        at_ = line_.size();
        return kind;
    }

    Kind read_number() {
        const bool is_hex = sees("0x") || sees("0X");
        for (++at_; at_ < line_.size(); ++at_) {
            const char byte = line_[at_];
            const bool signs_exponent = (byte == '-' || byte == '+') && !is_hex &&
                                        (line_[at_ - 1] == 'e' || line_[at_ - 1] == 'E');
            if (!is_word_byte(byte) && byte != '.' && !signs_exponent) break;
        }
        return Kind::number;
    }

    bool is_followed_by(std::string_view signs) const {
        const size_t next = line_.find_first_not_of(" \t", at_);
        return next != std::string_view::npos && signs.find(line_[next]) != std::string_view::npos;
    }

    Kind read_word() {
        at_ = word_end(line_, at_);
        return language_ == Language::toml && is_followed_by("=.-") ? Kind::key : Kind::word;
    }

    Kind read_string() {
        const char quote = line_[at_];
        const char* const bytes = line_.data();
        const size_t size = line_.size();
        for (++at_; at_ < size && bytes[at_] != quote; ++at_) {
            if (bytes[at_] == '\\' && quote == '"') ++at_;
        }
        at_ = std::min(at_ + 1, size);
        return Kind::string;
    }

    /// `[name]` or `[[name]]`, but not a row of a list that is spread over lines.
    std::optional<Kind> read_table() {
        const std::string_view header = trim(line_.substr(0, line_.find('#')));
        if (!header.ends_with(']') || header.find_first_of(",{") != std::string_view::npos) {
            return std::nullopt;
        }
        at_ += header.size();
        return Kind::table;
    }

    Language language_;
    std::string_view line_;
    size_t code_start_;
    Inside inside_;
    size_t at_ = 0;
};

bool is_prose_kind(std::optional<SyntaxToken::Kind> kind) {
    return kind == SyntaxToken::Kind::comment || kind == SyntaxToken::Kind::string;
}

}  // namespace

Language language_of(std::string_view path) {
    return lower_case(path).ends_with(".toml") ? Language::toml : Language::glsl;
}

Highlighter::Inside Highlighter::start_of(int line) {
    const auto changed = static_cast<size_t>(buffer_.take_first_changed_line());
    line_starts_.resize(std::min(line_starts_.size(), changed + 1));
    while (std::ssize(line_starts_) <= line) {
        const std::string_view text = buffer_.line_text(static_cast<int>(line_starts_.size()) - 1);
        Inside inside = line_starts_.back();
        const auto has = [&](const char* mark) { return text.find(mark) != std::string::npos; };
        if (language_ == Language::glsl ? has("/*") || has("*/") : has(R"(""")") || has("'''")) {
            LineScanner scanner(language_, text, inside);
            while (scanner.next(text.size())) continue;
            inside = scanner.inside();
        }
        line_starts_.push_back(inside);
    }
    return line_starts_[line];
}

std::vector<SyntaxToken> Highlighter::tokens(int line, TextRange bytes) {
    std::vector<SyntaxToken> found;
    LineScanner scanner(language_, buffer_.line_text(line), start_of(line));
    while (const std::optional<SyntaxToken> token = scanner.next(bytes.end)) {
        if (token->range.end > bytes.begin) found.push_back(*token);
    }
    return found;
}

std::optional<SyntaxToken::Kind> Highlighter::kind_at(size_t at) {
    const int line = buffer_.line_of(at);
    const size_t byte = at - buffer_.line_start(line);
    const std::vector<SyntaxToken> found = tokens(line, {byte, byte + 1});
    return found.empty() ? std::nullopt : std::optional(found.front().kind);
}

bool Highlighter::is_prose(size_t at) {
    return is_prose_kind(kind_at(at));
}

std::vector<size_t> Highlighter::brackets_of(int line, TextRange near) {
    const TextRange whole = buffer_.line_range(line);
    const TextRange bytes{std::clamp(near.begin, whole.begin, whole.end) - whole.begin,
                          std::clamp(near.end, whole.begin, whole.end) - whole.begin};
    const std::string_view text = buffer_.text(whole).substr(0, bytes.end);
    const std::vector<SyntaxToken> found = tokens(line, bytes);
    auto token = found.begin();
    std::vector<size_t> places;
    for (size_t at = bytes.begin; (at = text.find_first_of(all_brackets, at)) < text.size(); ++at) {
        while (token != found.end() && token->range.end <= at) ++token;
        if (token == found.end() || token->range.begin > at || !is_prose_kind(token->kind)) {
            places.push_back(whole.begin + at);
        }
    }
    return places;
}

std::optional<size_t> Highlighter::matching_bracket(size_t at) {
    const std::string& text = buffer_.text();
    const size_t which = at < text.size() ? all_brackets.find(text[at]) : std::string_view::npos;
    if (which == std::string_view::npos || is_prose(at)) return std::nullopt;
    const bool opens = which % 2 == 0;
    const TextRange near = opens ? TextRange{at, at + bracket_reach}
                                 : TextRange{at - std::min(at, bracket_reach), at + 1};
    const int first = buffer_.line_of(near.begin);
    const int last = buffer_.line_of(near.end);
    int depth = 0;
    for (int line = buffer_.line_of(at); line >= first && line <= last; line += opens ? 1 : -1) {
        std::vector<size_t> places = brackets_of(line, near);
        if (!opens) std::ranges::reverse(places);
        for (const size_t place : places) {
            if (text[place] == text[at]) ++depth;
            if (text[place] == all_brackets[which ^ 1U] && --depth == 0) return place;
        }
    }
    return std::nullopt;
}

}  // namespace runnel::viewer
