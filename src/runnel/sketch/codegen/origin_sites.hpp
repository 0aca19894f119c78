#pragma once

#include "runnel/sketch/codegen/checked_code.hpp"

namespace runnel {

/// Names the places where a value may stop being finite. Each function gives the origin to note
/// there, which is 0 in the engine's own lines.
class OriginSites {
public:
    using Expression = SyntaxTree::Expression;

    OriginSites(CheckedCode& code, const std::vector<std::string>& fields)
        : code_(code), fields_(fields) {}

    /// For a variable or a member, or any part of one.
    int of_read(const Expression& read);
    /// For an operator or a conversion.
    int of_operator(const Expression& operation);
    int of_call(const Expression& call);
    /// Whether the call's result comes from memory or from bits, and not from its real arguments.
    bool is_input(const Expression& call) const;

private:
    int site(const Expression& expression, CheckSite::Kind kind, const std::string& name);
    /// The field that this function of the engine reads.
    std::optional<std::string> field_read_by(std::string_view function) const;

    CheckedCode& code_;
    const std::vector<std::string>& fields_;
};

}  // namespace runnel
