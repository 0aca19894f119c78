#pragma once

#include <optional>
#include <vector>

#include "runnel/glsl/tokens.hpp"

namespace runnel {

/// A name that a user's GLSL declares.
struct Declaration {
    enum class Kind { variable, parameter, member, function };

    Kind kind;
    std::string type;
    /// The token of the name, and the first token past its scope.
    size_t at;
    size_t scope_end;
    bool is_global;
    /// The first token of its qualifiers and type, which a list of variables shares.
    size_t start;
    bool is_const;
    /// For a variable that a `for` declares, the first token past that loop's header.
    std::optional<size_t> header_end;
};

/// What a user's GLSL declares and where, as far as tokens tell before macros are expanded.
class Declarations {
public:
    /// The tokens must outlive the object.
    explicit Declarations(const std::vector<Token>& tokens);

    const std::vector<Declaration>& all() const { return all_; }
    /// Whether the user's code declares the name at this token, which then hides Runnel's.
    bool is_own(size_t at) const;
    /// What the name at this token stands for; null if it is a member, or not the code's own. All
    /// the functions of one name give the first.
    const Declaration* of(size_t at) const;

private:
    const std::vector<Token>& tokens_;
    std::vector<Declaration> all_;
    /// Indices into `all_`.
    std::map<std::string, std::vector<size_t>> by_name_;
};

}  // namespace runnel
