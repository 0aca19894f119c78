#pragma once

#include "runnel/glsl/tokens.hpp"

namespace runnel {

/// Works out integer arithmetic as GLSL's `#if` does. `value_of` gives a name's value. A mistake is
/// an InputError at `line`.
int64_t evaluate_integers(const std::vector<Token>& tokens, const SourceLine& line,
                          const std::function<int64_t(const std::string&)>& value_of);

/// The value of the tokens from `first` up to `end`, if they are arithmetic on whole numbers and
/// on the `constants`.
std::optional<int64_t> constant_between(const std::vector<Token>& tokens, size_t first, size_t end,
                                        const std::map<std::string, int64_t>& constants = {});

}  // namespace runnel
