#pragma once

#include "runnel/glsl/declarations.hpp"

// Tables are short const arrays of small whole numbers, such as a lattice's directions. NVIDIA's
// compiler keeps a kernel's arrays in registers only if it knows every index without reading any of
// them, so a lookup in a table becomes a function that chooses among literals.

namespace runnel {

bool is_table(const std::vector<Token>& tokens, const Declaration& declared);

/// Rewrites the lookups whose index is no constant expression.
void spell_out_tables(SourceText& text);

}  // namespace runnel
