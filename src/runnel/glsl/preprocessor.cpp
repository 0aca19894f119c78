#include "runnel/glsl/preprocessor.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <span>
#include <utility>

#include "runnel/core/text.hpp"
#include "runnel/glsl/integer_expression.hpp"
#include "runnel/glsl/shader.hpp"

namespace runnel {
namespace {

/// Macros can double their text at every level.
constexpr size_t max_expanded_tokens = 1'000'000;
constexpr int max_argument_depth = 200;
constexpr size_t max_macro_depth = 1000;

struct Macro {
    /// Empty for an object-like macro, which takes no parentheses.
    std::optional<std::vector<std::string>> parameters;
    std::vector<Token> body;
};

/// A token being expanded, and the macros that produced it, which it may not call again.
struct Word : Token {
    /// The "hide set" of C's preprocessor, sorted by address.
    std::vector<const Macro*> hidden;
};
using Words = std::deque<Word>;

class Preprocessor {
public:
    Preprocessor(const SourceText& text, const std::map<std::string, int>& predefined)
        : text_(text), result_(text) {
        for (const auto& [name, value] : predefined) macros_[name].body = {{std::to_string(value)}};
    }

    SourceText run() {
        const std::vector<Token> tokens = tokenize(text_);
        Words waiting;
        for (size_t at = 0; at < tokens.size();) {
            const size_t first = at++;
            if (!tokens[first].in_directive) {
                if (active()) waiting.push_back({tokens[first]});
                if (!active()) result_[tokens[first].line].code.clear();
                continue;
            }
            size_t last_line = tokens[first].line;
            while (last_line + 1 < text_.size() && text_[last_line].code.ends_with('\\'))
                ++last_line;
            while (at < tokens.size() && tokens[at].line <= last_line) ++at;
            // Any other directive changes no macro, and may stand among a macro's arguments.
            if (token_at(tokens, first + 1).is_one_of("define undef"))
                write(std::exchange(waiting, {}));
            line_ = tokens[first].line;
            if (run_directive(std::span(tokens).subspan(first + 1, at - first - 1))) continue;
            for (size_t line = tokens[first].line; line <= last_line; ++line)
                result_[line].code.clear();
        }
        write(std::move(waiting));
        if (!branches_.empty()) {
            line_ = branches_.back().line;
            reject("this #if has no #endif");
        }
        return std::move(result_);
    }

private:
    struct Branch {
        size_t line;
        bool active;
        /// A branch was taken already, or the whole #if is inside an inactive one.
        bool settled;
    };

    [[noreturn]] void reject(std::string_view problem) const {
        throw_input_error(text_[line_], problem);
    }
    [[noreturn]] void reject_growth() const {
        reject(format_text("its macros grow past the limit of {} tokens", max_expanded_tokens));
    }
    bool active() const { return branches_.empty() || branches_.back().active; }

    /// Carries out a directive. Returns true if it must stay in the text for the driver.
    bool run_directive(std::span<const Token> tokens) {
        if (tokens.empty()) return false;
        const Token& name = tokens[0];
        const std::span<const Token> rest = tokens.subspan(1);
        if (name.is_one_of("if ifdef ifndef")) {
            const bool taken = active() && condition_holds(name, rest);
            branches_.push_back({line_, taken, taken || !active()});
        } else if (name.is_one_of("elif else endif")) {
            if (branches_.empty()) reject(format_text("this #{} has no #if", name.text));
            Branch& branch = branches_.back();
            branch.active = !branch.settled && (name != "elif" || condition_holds(name, rest));
            branch.settled |= branch.active;
            if (name == "endif") branches_.pop_back();
        } else if (active() && name.is_one_of("define undef")) {
            if (rest.empty() || !rest[0].is_name()) reject("a macro's name belongs here");
            name == "define" ? define(rest) : static_cast<void>(macros_.erase(rest[0].text));
        } else if (active() && name == "error") {
            reject(trim(text_[line_].code));
        } else {
            return active() && name != "line";
        }
        return false;
    }

    void define(std::span<const Token> tokens) {
        Macro macro;
        size_t body = 1;
        if (tokens.size() > 1 && tokens[1] == "(" && tokens[1].line == tokens[0].line &&
            tokens[1].column == tokens[0].column + tokens[0].text.size()) {
            macro.parameters.emplace();
            for (body = 2; body < tokens.size() && tokens[body] != ")"; ++body) {
                if (tokens[body] != ",") macro.parameters->push_back(tokens[body].text);
            }
            if (body++ == tokens.size()) reject("this ( is never closed");
        }
        macro.body.assign(tokens.begin() + static_cast<std::ptrdiff_t>(body), tokens.end());
        macros_[tokens[0].text] = std::move(macro);
    }

    bool condition_holds(const Token& kind, std::span<const Token> tokens) {
        if (tokens.empty()) reject("a condition belongs here");
        if (kind.is_one_of("ifdef ifndef"))
            return macros_.contains(tokens[0].text) == (kind == "ifdef");
        Words words;
        for (size_t at = 0; at < tokens.size(); ++at) {
            words.push_back({tokens[at]});
            if (tokens[at] != "defined" || at + 1 == tokens.size()) continue;
            const bool bracketed = tokens[++at] == "(" && at + 2 < tokens.size();
            words.back().text = macros_.contains(tokens[bracketed ? at + 1 : at].text) ? "1" : "0";
            if (bracketed) at += 2;
        }
        const Words expanded = expand(std::move(words), 0);
        return evaluate_integers({expanded.begin(), expanded.end()}, text_[line_],
                                 [](const std::string&) { return 0; }) != 0;
    }

    /// Removes a macro call's arguments from `words`, which starts with their opening parenthesis.
    std::vector<Words> take_arguments(Words& words, const Word& name, size_t wanted) {
        std::vector<Words> arguments(1);
        words.pop_front();
        for (int nesting = 0;; words.pop_front()) {
            if (words.empty()) reject(format_text("the ( after '{}' is never closed", name.text));
            const Word& word = words.front();
            // Nested calls copy their arguments at each level, before anything is expanded.
            if (++argument_tokens_ > max_expanded_tokens) reject_growth();
            changed_lines_.insert(word.line);
            if (nesting == 0 && word == ")") break;
            nesting += word.is_one_of("( )") ? word.nesting_change() : 0;
            nesting == 0 && word == "," ? static_cast<void>(arguments.emplace_back())
                                        : arguments.back().push_back(word);
        }
        words.pop_front();
        if (wanted == 0 && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
        if (arguments.size() != wanted) {
            reject(format_text("the macro '{}' takes {} arguments, not {}", name.text, wanted,
                               arguments.size()));
        }
        return arguments;
    }

    Words substitute(const Macro& macro, const std::vector<Words>& arguments, int depth) {
        const std::vector<std::string> names =
            macro.parameters.value_or(std::vector<std::string>{});
        const auto pastes_at = [&](size_t at) {
            return token_at(macro.body, at) == "#" && token_at(macro.body, at + 1) == "#";
        };
        Words result;
        bool joins = false;
        for (size_t at = 0; at < macro.body.size(); ++at) {
            const auto parameter = std::ranges::find(names, macro.body[at].text);
            Words part = parameter == names.end() ? Words{{macro.body[at]}}
                                                  : arguments[parameter - names.begin()];
            const bool pasted = pastes_at(at + 1);
            if (parameter != names.end() && !pasted && !pastes_at(at - 2))
                part = expand(std::move(part), depth + 1);
            const bool has_words = !part.empty();
            if (joins && has_words) {
                result.back().text += part.front().text;
                part.pop_front();
                // Pasting can double a token's length at every level, so its characters count too.
                expanded_tokens_ += result.back().text.size();
            }
            result.insert(result.end(), part.begin(), part.end());
            joins = pasted && (joins || has_words);
            if (pasted) at += 2;
        }
        return result;
    }

    Words expand(Words words, int depth) {
        Words result;
        while (!words.empty()) {
            Word name = std::move(words.front());
            words.pop_front();
            const auto found = macros_.find(name.text);
            if (found == macros_.end() || std::ranges::binary_search(name.hidden, &found->second) ||
                (found->second.parameters && (words.empty() || words.front() != "("))) {
                result.push_back(std::move(name));
                continue;
            }
            const Macro& macro = found->second;
            changed_lines_.insert(line_ = name.line);
            if (depth > max_argument_depth)
                reject(format_text("the arguments of macros nest at most {} deep",
                                   max_argument_depth));
            Words body =
                substitute(macro,
                           macro.parameters ? take_arguments(words, name, macro.parameters->size())
                                            : std::vector<Words>{},
                           depth);
            expanded_tokens_ += body.size() + 1;
            if (expanded_tokens_ > max_expanded_tokens) reject_growth();
            if (name.hidden.size() >= max_macro_depth)
                reject(format_text("macros nest at most {} deep", max_macro_depth));
            name.hidden.insert(std::ranges::lower_bound(name.hidden, &macro), &macro);
            for (Word& word : body) {
                word.line = name.line;
                std::vector<const Macro*> hidden;
                hidden.reserve(word.hidden.size() + name.hidden.size());
                std::ranges::set_union(word.hidden, name.hidden, std::back_inserter(hidden));
                word.hidden = std::move(hidden);
            }
            words.insert(words.begin(), std::move_iterator(body.begin()),
                         std::move_iterator(body.end()));
        }
        return result;
    }

    /// Expands the words into `result_`. A line with no macro on it stays as it was written.
    void write(Words words) {
        changed_lines_.clear();
        const Words expanded = expand(std::move(words), 0);
        for (const size_t line : changed_lines_) {
            result_[line].code.clear();
            result_[line].expanded = true;
        }
        for (const Word& word : expanded) {
            if (changed_lines_.contains(word.line)) result_[word.line].code += word.text + " ";
        }
    }

    const SourceText& text_;
    SourceText result_;
    std::map<std::string, Macro> macros_;
    std::vector<Branch> branches_;
    std::set<size_t> changed_lines_;
    /// The line that an error message names.
    size_t line_ = 0;
    size_t expanded_tokens_ = 0;
    size_t argument_tokens_ = 0;
};

}  // namespace

SourceText preprocess(const SourceText& text, const std::map<std::string, int>& predefined) {
    return Preprocessor(text, predefined).run();
}

}  // namespace runnel
