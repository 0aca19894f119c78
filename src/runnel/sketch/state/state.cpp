#include "runnel/sketch/state/state.hpp"

#include "runnel/core/named.hpp"

namespace runnel {

Field& State::field(std::string_view name) {
    return fields.at(&require_named(sketch.fields, name, "field") - sketch.fields.data());
}

void State::check_errors() {
    device.finish();
    errors.check();
}

void State::commit(const FieldLayouts& written) {
    for (const FieldLayout& field : written) fields.at(field.number).swap();
    ++version;
}

void State::run_undoably(const std::function<void()>& work, bool trial) {
    const auto rewind = [&] {
        for (Field& field : fields) field.rewind();
        ++version;
    };
    for (Field& field : fields) field.hold();
    try {
        work();
    } catch (...) {
        rewind();
        throw;
    }
    if (trial) return rewind();
    for (Field& field : fields) field.release();
}

}  // namespace runnel
