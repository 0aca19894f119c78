#include "runnel/sketch/state/snapshot.hpp"

#include <algorithm>

#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {
namespace {

/// The indices of the fields that a snapshot holds. It leaves out those that are scratch or
/// measured afresh at each look, and inputs that the run never changes, such as a shader's
/// pictures.
std::vector<size_t> lasting_fields(const State& state) {
    const Sketch& sketch = state.sketch;
    const NameSet measured = fields_written_by(sketch.measure);
    NameSet changing = fields_written_by(sketch.step);
    if (sketch.brush) changing.merge(fields_written_by({sketch.brush->pass}));
    std::vector<size_t> lasting;
    for (size_t index = 0; index < state.fields.size(); ++index) {
        const FieldSpec& spec = state.fields[index].spec();
        const bool is_fixed_input = state.fields[index].given && !changing.contains(spec.name) &&
                                    sketch.populations.empty();
        if (!spec.is_scratch && !measured.contains(spec.name) && !is_fixed_input)
            lasting.push_back(index);
    }
    return lasting;
}

const Snapshot::Values* values_in(const Snapshot* snapshot, const std::string& field) {
    if (snapshot == nullptr || !snapshot->fields.contains(field)) return nullptr;
    return &snapshot->fields.at(field);
}

}  // namespace

int64_t Snapshot::bytes_beyond(const Snapshot* earlier) const {
    int64_t bytes = 0;
    for (const auto& [name, values] : fields) {
        const Values* before = values_in(earlier, name);
        if (before == nullptr || !before->array.shares_memory_with(values.array))
            bytes += values.array.bytes();
    }
    return bytes;
}

int64_t snapshot_bytes(const State& state) {
    int64_t bytes = 0;
    for (const size_t index : lasting_fields(state))
        bytes += state.fields[index].grid().cells() * state.fields[index].type().bytes();
    return bytes;
}

Snapshot take_snapshot(State& state, const Snapshot* earlier) {
    state.check_errors();
    state.fetch_time();
    Snapshot snapshot{state.step};
    for (const RunMember& member : state.members) snapshot.timelines.push_back(member.timeline);
    for (const size_t index : lasting_fields(state)) {
        const Field& field = state.fields[index];
        const Snapshot::Values* before = values_in(earlier, field.name());
        const bool is_unchanged = before != nullptr && before->version == field.version;
        snapshot.fields.emplace(
            field.name(),
            Snapshot::Values{field.type().glsl, field.grid(),
                             is_unchanged ? before->array : field.copy_of_values(), field.version});
    }
    return snapshot;
}

bool fits(const Snapshot& snapshot, const State& state) {
    return snapshot.timelines.size() == state.members.size() &&
           std::ranges::all_of(lasting_fields(state), [&](size_t index) {
               const Field& field = state.fields[index];
               const Snapshot::Values* values = values_in(&snapshot, field.name());
               return values != nullptr && values->type == field.type().glsl &&
                      values->grid == field.grid();
           });
}

void restore_snapshot(State& state, const Snapshot& snapshot) {
    state.failure.reset();
    try {
        state.errors.check_once();
    } catch (const RunError&) {
        // The error belongs to the steps that are being undone.
    }
    for (const size_t index : lasting_fields(state)) {
        Field& field = state.fields[index];
        field.set_values(snapshot.fields.at(field.name()).array);
    }
    state.step = snapshot.step;
    for (size_t index = 0; index < state.members.size(); ++index)
        state.members[index].timeline = snapshot.timelines[index];
    state.publish_members();
}

}  // namespace runnel
