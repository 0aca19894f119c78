#include "runnel/sketch/load/read_op_table.hpp"

namespace runnel {

void read_op_table(const TomlValue& table, Sketch& /*sketch*/) {
    table.allow_only({});
}

}  // namespace runnel
