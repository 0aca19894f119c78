#pragma once

#include "runnel/glsl/declarations.hpp"
#include "runnel/sketch/model/dependencies.hpp"

// How a pass's code reads and sets fields, as far as its tokens prove. Results rest on these facts,
// so each errs on the safe side: a read is assumed, and an overwrite is not.

namespace runnel {

/// The offsets of one read, x first. An empty one is known only at run time.
using Offsets = std::array<std::optional<int>, 3>;

/// The offsets of the read whose field, of so many axes, is named by the token `at`.
Offsets offsets_of_read(const std::vector<Token>& tokens, size_t at, size_t axes);

struct FieldResults {
    /// The fields whose `next` is set in every cell before anything looks at it.
    NameSet overwritten;
    /// Those among them that only take another field's old value, each with that field.
    std::map<std::string, std::string> copies;
};

/// Looks for statements such as `next.u = ...;` that update() always reaches.
FieldResults find_results(const std::vector<Token>& tokens, const Declarations& declarations,
                          const Sketch& sketch);

}  // namespace runnel
