#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace runnel {

/// Finds the code that feeds a `precise` variable, through other variables and through calls.
///
/// A value is a variable, a parameter or a function's result, under a key that the parser chooses.
/// The order of statements is ignored, so the answer may have too much code but never too little.
class PreciseFlow {
public:
    /// The key of a function's parameter. That of its result is the function's name.
    static std::string parameter_key(const std::string& function, size_t index);

    void mark_precise(const std::string& value) { precise_.insert(value); }
    /// The token `at` names this value.
    void mention(size_t at, const std::string& value) { mentions_[at] = value; }
    /// The first value that the tokens from `at` on name, which is the one that an lvalue changes.
    std::string target_at(size_t at) const;
    /// The tokens from `first` to `last` compute something that is stored in `value`.
    void feed(const std::string& value, size_t first, size_t last);
    /// `source` is copied into `value`, as an `out` parameter is into its argument.
    void copy(const std::string& value, const std::string& source);

    /// The indices of the tokens whose results reach a precise value.
    std::set<size_t> precise_tokens() const;

private:
    struct Sources {
        std::vector<std::pair<size_t, size_t>> ranges;
        std::vector<std::string> values;
    };

    std::set<std::string> precise_;
    std::map<size_t, std::string> mentions_;
    std::map<std::string, Sources> sources_;
};

}  // namespace runnel
