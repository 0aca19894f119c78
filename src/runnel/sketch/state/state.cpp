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

void State::abandon_drafts() {
    for (Field& field : fields) field.abandon_draft();
}

void State::run_undoably(const std::function<void()>& work, bool trial) {
    {
        FieldHold before(*this);
        for (Field& field : fields) before.add(field);
        work();
        if (!trial) before.release();
    }
    // A held field cannot be updated in place, so the trial took copies that steps do not need.
    if (trial) pool->drop_unused();
}

FieldHold::~FieldHold() {
    for (auto& [field, values] : held_) field->restore(std::move(values));
    if (!held_.empty()) ++state_.version;
}

}  // namespace runnel
