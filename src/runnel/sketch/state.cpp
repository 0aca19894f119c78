#include "runnel/sketch/state.hpp"

#include "runnel/sketch/named.hpp"

namespace runnel {

Field& State::field(std::string_view name) {
    return fields.at(&require_named(sketch.fields, name, "field") - sketch.fields.data());
}

void State::commit(const Fields& written) {
    for (Field* field : written) field->swap();
    ++version;
}

}  // namespace runnel
