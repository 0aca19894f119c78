#include "runnel/sketch/analysis/debug_calls.hpp"

#include "runnel/core/named.hpp"
#include "runnel/glsl/error_list.hpp"
#include "runnel/glsl/shader.hpp"
#include "runnel/glsl/tokens.hpp"

namespace runnel {
namespace {

class Rewriter {
public:
    Rewriter(SourceText& text, const Sketch& sketch, bool debug)
        : text_(text), sketch_(sketch), debug_(debug), tokens_(tokenize(text)) {}

    std::vector<DebugCall> rewrite() {
        ErrorList errors;
        for (const std::string name : {"printf", "assert"}) {
            if (is_users_own(name)) continue;
            for (size_t at = 0; at < tokens_.size(); ++at) {
                if (token(at) == name && token(at + 1) == "(")
                    errors.attempt([&] { rewrite_call(at); });
            }
        }
        errors.throw_if_any();
        apply_edits(text_, tokens_, edits_);
        return std::move(calls_);
    }

private:
    const Token& token(size_t at) const { return token_at(tokens_, at); }

    [[noreturn]] void reject(size_t at, std::string_view problem) const {
        throw_input_error(text_[tokens_[at].line], problem);
    }

    bool is_users_own(const std::string& name) const {
        for (size_t at = 0; at < tokens_.size(); ++at) {
            if (token(at) != name) continue;
            const Token& before = token(at - 1);
            const bool declared = before.is_name() && !before.is_one_of("else do return") &&
                                  !before.in_directive && token(at + 1) == "(";
            if (declared || (before.in_directive && before.is_one_of("define"))) return true;
        }
        return find_named(sketch_.fields, name) != nullptr;
    }

    /// The source of a range of tokens, joined into one line.
    std::string text_between(size_t first, size_t end) const {
        std::string text;
        for (size_t at = first; at < end; ++at) {
            const Token& before = token(at - 1);
            const bool touches = before.line == token(at).line &&
                                 before.column + before.text.size() == token(at).column;
            text += (at == first || touches ? "" : " ") + token(at).text;
        }
        return text;
    }

    /// Takes the literals from `first` up to `end` out of the code.
    PrintFormat take_format(size_t first, size_t end, size_t values) {
        std::string text;
        for (size_t at = first; at < std::max(end, first + 1); ++at) {
            if (!token(at).is_string()) {
                reject(at, R"(a format in quotes belongs here, as in "u is %f", u)");
            }
            text += token(at).text.substr(1, token(at).text.size() - 2);
            edits_[at] = "";
        }
        PrintFormat format;
        try {
            format = PrintFormat(text);
        } catch (const InputError& error) {
            reject(first, error.what());
        }
        if (format.value_count() != values) {
            reject(first,
                   format_text("the format takes {} value{}, but is given {}", format.value_count(),
                               format.value_count() == 1 ? "" : "s", values));
        }
        if (values > max_printed_values) {
            reject(first, format_text("one call prints at most {} values", max_printed_values));
        }
        return format;
    }

    /// printf("..", a, b) becomes rn_put(rn_put(rn_print(..), a), b), so that overloads find the
    /// types. An assert puts `rn_holds(condition) ? 0 :` before that.
    void rewrite_call(size_t name) {
        std::vector<size_t> ends = separators_in(tokens_, name + 1);
        if (ends.empty() || token(ends.back()) != ")") reject(name, "this ( is never closed");
        const size_t close = ends.back();
        const bool asserts = token(name) == "assert";
        DebugCall call;
        // The token before the format.
        size_t opening = name + 1;
        if (asserts) {
            call.condition = text_between(name + 2, ends.front());
            if (call.condition.empty()) reject(name, "assert takes a condition");
            opening = ends.front();
            ends.erase(ends.begin());
        }
        if (!ends.empty()) call.format = take_format(opening + 1, ends.front(), ends.size() - 1);
        if (!debug_) {
            for (size_t at = name; at <= close; ++at) edits_[at] = at == name ? "0" : "";
            return;
        }

        edits_[name] = asserts ? "rn_unchanged(rn_mark(), rn_holds" : "rn_unchanged(rn_mark(), ";
        std::string& start = edits_[opening] = asserts ? ") ? 0 : " : "";
        for (size_t value = 1; value < ends.size(); ++value) {
            start += "rn_put(";
            edits_[ends[value]] = ends[value] == close ? ")" : "),";
        }
        start += format_text("rn_{}({}, __LINE__)", asserts ? "fail" : "print", calls_.size());
        edits_[close] += ")";
        calls_.push_back(std::move(call));
    }

    SourceText& text_;
    const Sketch& sketch_;
    bool debug_;
    std::vector<Token> tokens_;
    TokenEdits edits_;
    std::vector<DebugCall> calls_;
};

}  // namespace

std::vector<DebugCall> rewrite_debug_calls(SourceText& text, const Sketch& sketch, bool debug) {
    return Rewriter(text, sketch, debug).rewrite();
}

}  // namespace runnel
