#pragma once

#include <string>
#include <vector>

#include "runnel/core/error.hpp"

namespace runnel {

/// Joins errors into one message, so that a user can mend them all at once. An error is a line
/// "file:line: error: ..." and the lines that follow it.
class ErrorList {
public:
    /// Adds each error of a message, unless the list has it already.
    void add(std::string_view message);
    /// Calls `work`, and adds the InputError that it throws.
    template <typename Work>
    void attempt(const Work& work) {
        try {
            work();
        } catch (const InputError& error) {
            add(error.what());
        }
    }

    bool empty() const { return errors_.empty(); }
    const std::vector<std::string>& errors() const { return errors_; }
    /// The first errors, and a last line if there are more.
    std::string text() const;
    void throw_if_any() const;

private:
    std::vector<std::string> errors_;
    bool has_more_ = false;
};

}  // namespace runnel
