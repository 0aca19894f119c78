#include "runnel/glsl/declarations.hpp"

#include <algorithm>
#include <optional>

namespace runnel {
namespace {

using Kind = Declaration::Kind;

class Finder {
public:
    explicit Finder(const std::vector<Token>& tokens) : tokens_(tokens) {}

    std::vector<Declaration> find() {
        for (size_t at = 0; at < tokens_.size(); ++at) {
            if (tokens_[at].in_directive) continue;
            tokens_[at].is_name() ? visit_name(at) : visit_punctuation(at);
        }
        return std::move(found_);
    }

private:
    struct Block {
        /// An index into `found_`. The declarations from there on go out of scope with the block.
        size_t first;
        bool is_struct;
    };
    /// A statement such as `float a, b;` that has not ended yet.
    struct List {
        std::string type;
        int nesting;
        size_t start;
    };

    void visit_name(size_t at) {
        const Token& before = token_at(tokens_, at - 1);
        const Token& after = token_at(tokens_, at + 1);
        if (before.in_directive || !after.is_one_of("= ; , ) ( [")) return;
        const bool continues = before == "," && list_ && list_->nesting == nesting_;
        const bool after_type =
            before == "]" || (before.is_name() && !before.is_one_of("return else do case"));
        if (!continues && !after_type) return;

        const std::string type = continues ? list_->type : before.text;
        const Kind kind = after == "("                                   ? Kind::function
                          : in_parameter_list()                          ? Kind::parameter
                          : !blocks_.empty() && blocks_.back().is_struct ? Kind::member
                                                                         : Kind::variable;
        const size_t start = continues ? list_->start : start_of_type(at);
        const bool is_const = tokens_[start] == "const" || tokens_[start + 1] == "const";
        found_.push_back({kind, type, at, tokens_.size(), nesting_ == 0, start, is_const});
        if (token_at(tokens_, start - 2) == "for" && tokens_[start - 1] == "(") {
            found_.back().header_end = after_brackets(tokens_, start - 1);
            found_.back().scope_end = after_statement(tokens_, start - 2);
        }
        if (kind == Kind::function) first_parameter_ = found_.size();
        if (kind == Kind::variable || kind == Kind::member) list_ = {type, nesting_, start};
    }

    size_t start_of_type(size_t at) const {
        for (int nesting = 0; at > 0; --at) {
            const Token& before = tokens_[at - 1];
            if (before.in_directive || (nesting == 0 && !before.is_name() && before != "]")) break;
            nesting += before.nesting_change();
        }
        return at;
    }

    bool in_parameter_list() const {
        return !opened_.empty() && tokens_[opened_.back()] == "(" &&
               !token_at(tokens_, opened_.back() - 1).is_one_of("for while");
    }

    void visit_punctuation(size_t at) {
        const Token& token = tokens_[at];
        if (token.nesting_change() > 0) opened_.push_back(at);
        if (token.nesting_change() < 0 && !opened_.empty()) opened_.pop_back();
        nesting_ += token.nesting_change();
        if (token == ";" || (list_ && nesting_ < list_->nesting)) list_.reset();
        if (token == "{") {
            const bool is_struct =
                token_at(tokens_, at - 1) == "struct" || token_at(tokens_, at - 2) == "struct";
            blocks_.push_back({first_parameter_.value_or(found_.size()), is_struct});
            first_parameter_.reset();
        } else if (token == "}" && !blocks_.empty()) {
            end_scopes(blocks_.back().first, at);
            blocks_.pop_back();
        } else if (token == ";" && first_parameter_) {
            end_scopes(*first_parameter_, at);
            first_parameter_.reset();
        }
    }

    void end_scopes(size_t first, size_t at) {
        for (size_t index = first; index < found_.size(); ++index) {
            found_[index].scope_end = std::min(found_[index].scope_end, at);
        }
    }

    const std::vector<Token>& tokens_;
    std::vector<Declaration> found_;
    std::vector<Block> blocks_;
    /// The brackets that are still open.
    std::vector<size_t> opened_;
    std::optional<List> list_;
    std::optional<size_t> first_parameter_;
    int nesting_ = 0;
};

}  // namespace

Declarations::Declarations(const std::vector<Token>& tokens)
    : tokens_(tokens), all_(Finder(tokens).find()) {
    for (size_t index = 0; index < all_.size(); ++index) {
        if (all_[index].kind != Kind::member)
            by_name_[tokens[all_[index].at].text].push_back(index);
    }
}

const Declaration* Declarations::of(size_t at) const {
    const auto named = by_name_.find(tokens_[at].text);
    if (named == by_name_.end() || token_at(tokens_, at - 1) == ".") return nullptr;
    const bool is_call = token_at(tokens_, at + 1) == "(";
    const Declaration* innermost = nullptr;
    for (const size_t index : named->second) {
        const Declaration& declared = all_[index];
        if (is_call != (declared.kind == Kind::function)) continue;
        if (is_call) return &declared;
        if (declared.at <= at && at < declared.scope_end) innermost = &declared;
    }
    return innermost;
}

bool Declarations::is_own(size_t at) const {
    const auto has_no_arguments = [&](size_t name) {
        return token_at(tokens_, name + 2).is_one_of(") void");
    };
    return std::ranges::any_of(all_, [&](const Declaration& declaration) {
        if (tokens_[declaration.at].text != tokens_[at].text) return false;
        // A function of the user's own, such as random(vec2), only overloads Runnel's.
        if (declaration.kind == Kind::function) {
            return has_no_arguments(declaration.at) || !has_no_arguments(at);
        }
        return declaration.is_global || (declaration.at <= at && at < declaration.scope_end);
    });
}

}  // namespace runnel
