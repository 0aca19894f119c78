#include "runnel/sketch/state/state.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"

namespace runnel {

Field& State::field(std::string_view name) {
    return fields.at(&require_named(sketch.fields, name, "field") - sketch.fields.data());
}

Shape State::shape_of(const Field& field) const {
    Shape shape = field.whole_grid().shape(field.type().components);
    if (sweep.empty()) return shape;
    shape.front() /= std::ssize(members);
    shape.insert(shape.begin(), std::ssize(members));
    return shape;
}

HostArray State::download_slab(const Field& field) const {
    for (const ParticleSet& set : particle_sets) {
        if (set.has(field)) return set.download_at_home(field);
    }
    return field.download();
}

ParticleSet* State::particle_set_of(const Field& field) {
    const auto found =
        std::ranges::find_if(particle_sets, [&](auto& set) { return set.has(field); });
    return found != particle_sets.end() ? &*found : nullptr;
}

bool State::is_at_home(const Field& field) const {
    return std::ranges::all_of(
        particle_sets, [&](const ParticleSet& set) { return set.is_at_home() || !set.has(field); });
}

void State::send_home(const Field& field) {
    if (ParticleSet* set = particle_set_of(field)) set->send_home();
}

void State::send_home(const RowOrder& order) {
    for (const size_t set : order.at_home) particle_sets.at(set).send_home();
}

HostArray State::gather(const Field& field) const {
    HostArray own = download_slab(field);
    if (!field.partition().is_split()) return own;
    HostArray whole(own.dtype(), shape_of(field));
    const int64_t row_bytes = field.grid().row_cells() * field.type().bytes();
    for (int rank = 0; rank < ranks->size(); ++rank) {
        const IndexRange rows = field.partition().slabs->at(rank);
        const auto slab = whole.bytes().subspan(rows.first * row_bytes, rows.count * row_bytes);
        if (rank == ranks->rank()) std::ranges::copy(own.bytes(), slab.begin());
        ranks->broadcast(slab, rank);
    }
    return whole;
}

double State::value_of(const std::string& name, size_t member) const {
    return params.contains(name) ? members[member].params.at(name) : metric(name)[member];
}

std::string State::for_member(int64_t member) const {
    return sweep.empty() ? "" : " for " + describe_member(sweep, first_member + member);
}

void State::start_timelines() {
    if (!sketch.time) return;
    for (RunMember& member : members) {
        member.timeline = {evaluate(sketch.time->start, member.params)};
        if (!std::isfinite(member.timeline.origin))
            throw_input_error(sketch.time->origin, "the start of [time] is not a finite number");
    }
}

void State::fetch_time() {
    if (!sketch.has_adaptive_step()) return;
    check_errors();
    std::vector<double> times =
        numbers.value().download(numbers.value().slots().of_metric("t").value());
    // Ranks decide by the time, and unlike devices may have rounded its steps differently.
    if (ranks != nullptr) ranks->broadcast(std::as_writable_bytes(std::span(times)), 0);
    for (size_t index = 0; index < members.size(); ++index)
        members[index].timeline = {times[index], step};
}

void State::publish_members() {
    follow_params();
    if (sweep.empty() && sketch.has_adaptive_step()) numbers.value().upload(members);
}

void State::follow_params() {
    for (RunMember& member : members) {
        if (sketch.time)
            member.timeline.change_dt(sketch.has_adaptive_step() ? 0 : member.params.at("dt"),
                                      step);
    }
    if (!sweep.empty()) numbers.value().upload(members);
    params = members.front().params;
    seed = members.front().seed;
    ++version;
}

void State::check_errors() {
    device.finish();
    errors.check();
    if (failure) throw RunError(*failure);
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
        for (ParticleSet& set : particle_sets) before.add(set.ids());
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
