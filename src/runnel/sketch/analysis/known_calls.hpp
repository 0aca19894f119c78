#pragma once

#include <map>
#include <set>

#include "runnel/glsl/source_text.hpp"
#include "runnel/sketch/analysis/known_value.hpp"

namespace runnel {

struct KnownCall {
    std::string name;
    std::vector<KnownValue> arguments;
};

/// Every call that a pass's prepared code can make of the `watched` functions, which are not its
/// own, with what the text proves of the arguments. Short counted loops and the code's own
/// functions are followed, so one call in the text may give many. `outer` has the values of names
/// from outside the code. Nothing if the code is too long or too odd to follow.
std::optional<std::vector<KnownCall>> find_known_calls(
    const SourceText& text, const std::set<std::string>& watched,
    const std::map<std::string, KnownValue>& outer);

}  // namespace runnel
