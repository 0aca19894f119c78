#include "runnel/sketch/analysis/items_read.hpp"

namespace runnel {

std::array<ItemSet, 2> items_read_in_other_rows(const UserCode& /*code*/, const FieldSpec& field,
                                                const ParamValues& /*constants*/) {
    const int items = field.type.is_array ? field.type.components : 1;
    const ItemSet all = ~ItemSet{0} >> (max_array_items - items);
    return {all, all};
}

}  // namespace runnel
