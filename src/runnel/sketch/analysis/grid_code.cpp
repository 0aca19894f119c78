#include "runnel/sketch/analysis/grid_code.hpp"

namespace runnel {

void add_grid_code(SourceText& /*text*/, const Sketch& /*sketch*/, const CodeRules& /*rules*/) {}

}  // namespace runnel
