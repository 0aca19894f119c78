#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace runnel {

/// Arithmetic on named numbers, worked out on the host in float64: sizes, derived params,
/// conditions. A comparison gives 1 or 0.
class Formula {
public:
    using Lookup = std::function<double(const std::string& name)>;

    Formula(double constant = 0);
    /// A formula that the loader has worked out. `text` only describes it.
    Formula(std::string text, std::set<std::string> names,
            std::function<double(const Lookup&)> evaluate);
    /// A syntax error is an InputError that quotes the text.
    static Formula parse(const std::string& text);

    double evaluate(const Lookup& lookup) const { return evaluate_(lookup); }
    const std::string& text() const { return text_; }
    const std::set<std::string>& names() const { return names_; }
    /// The name that the formula consists of, if it is a single name.
    std::optional<std::string> lone_name() const;
    /// True if the outermost operation gives true or false.
    bool is_condition() const { return is_condition_; }

    /// A number, a name, or an operator or function that takes the `operands` values before it.
    struct Term {
        std::string text;
        int operands = 0;
        std::optional<double> number;
    };
    /// The terms in postfix order, for working the formula out on a device.
    const std::vector<Term>& terms() const { return terms_; }

private:
    class Parser;

    std::string text_;
    std::set<std::string> names_;
    std::function<double(const Lookup&)> evaluate_;
    bool is_condition_ = false;
    std::vector<Term> terms_;
};

}  // namespace runnel
