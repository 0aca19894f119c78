#include "runnel/sketch/state/live_rows.hpp"

#include <algorithm>
#include <utility>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/primitives/checked_cast.hpp"

namespace runnel {
namespace {

/// Of one member, in an ensemble.
int64_t capacity_of(State& state, const PopulationSpec& population) {
    return state.field(population.fields.front()).grid().cells() / std::ssize(state.members);
}

/// The population whose dead rows are left out of this field. An ensemble's members have different
/// counts, so it keeps them.
const PopulationSpec* trimmed_by(const State& state, const std::string& field) {
    return state.sweep.empty() ? population_of(state.sketch, field) : nullptr;
}

/// The shape with a row for each of the capacity, if it is a population's and has fewer. An
/// ensemble's members may come before the rows.
std::optional<Shape> padded_shape(State& state, const std::string& field, Shape shape) {
    const PopulationSpec* population = population_of(state.sketch, field);
    const size_t own_axes = state.field(field).type().components > 1 ? 2 : 1;
    if (population == nullptr || shape.size() < own_axes || shape.size() > own_axes + 1)
        return std::nullopt;
    int64_t& rows = shape[shape.size() - own_axes];
    if (rows >= capacity_of(state, *population)) return std::nullopt;
    rows = capacity_of(state, *population);
    return shape;
}

void start_count(State& state, const PopulationSpec& population) {
    std::vector<int32_t> counts;
    counts.reserve(state.members.size());
    for (const RunMember& member : state.members) {
        counts.push_back(static_cast<int32_t>(evaluate_count(
            population.alive, member.params, capacity_of(state, population), population.origin,
            format_text("the number of {} alive at the start", population.name))));
    }
    Field& count = state.field(population.name);
    count.upload(HostArray({std::ssize(counts)}, counts));
    count.given = count.frozen = false;
}

}  // namespace

Shape live_shape(State& state, const std::string& field) {
    Shape shape = state.shape_of(state.field(field));
    if (const PopulationSpec* population = trimmed_by(state, field))
        shape[0] = live_counts(state, population->name).front();
    return shape;
}

std::vector<int32_t> live_counts(State& state, const std::string& population) {
    const HostArray counts = state.field(population).download();
    return {counts.values<int32_t>().begin(), counts.values<int32_t>().end()};
}

Array live_values(State& state, const std::string& field) {
    if (state.field(field).partition().is_split())
        return upload(state.device, state.gather(state.field(field)));
    Array whole = state.field(field).ordered();
    if (trimmed_by(state, field) == nullptr) return whole;
    return unpack(state.device, whole).viewed_as(whole.dtype(), live_shape(state, field));
}

HostArray download_live(State& state, const std::string& field) {
    if (trimmed_by(state, field) == nullptr) return state.gather(state.field(field));
    return download(state.device, live_values(state, field));
}

HostArray padded_to_capacity(State& state, const std::string& field, HostArray values) {
    const std::optional<Shape> shape = padded_shape(state, field, values.shape());
    if (!shape) return values;
    HostArray whole(values.dtype(), *shape);
    const size_t own_axes = state.field(field).type().components > 1 ? 2 : 1;
    const int64_t members = shape->size() > own_axes ? shape->front() : 1;
    for (int64_t member = 0; member < members; ++member) {
        const int64_t bytes = std::ssize(values.bytes()) / members;
        std::copy_n(values.bytes().begin() + member * bytes, bytes,
                    whole.bytes().begin() + member * (std::ssize(whole.bytes()) / members));
    }
    return whole;
}

Array padded_to_capacity(State& state, const std::string& field, const Array& values) {
    const std::optional<Shape> shape = padded_shape(state, field, values.shape());
    if (!shape) return values;
    const Field& target = state.field(field);
    const Array typed = checked_cast(state.device, values, target.type().dtype,
                                     format_text("the values for '{}'", field));
    Array whole = state.device.engine().allocate_pooled(typed.dtype(), *shape);
    fill_with_zeros(whole);
    copy_elements(state.device, unpack(state.device, typed), 0, whole, 0, typed.size());
    return whole;
}

void clear_dead_rows(State& state, const std::string& field) {
    const PopulationSpec* population = population_of(state.sketch, field);
    if (population == nullptr) return;
    Field& cleared = state.field(field);
    const Array old = unpack(state.device, cleared.values()).as_words();
    ArrayKernel(state.device, "sketch/state/live_rows.glsl")
        .slot("WORDS", cleared.type().words())
        .gather("old", old)
        .gather("count", state.field(population->name).values())
        .scatter("result", cleared.draft().as_words())
        .store(old.size());
    cleared.swap();
}

void start_populations(State& state) {
    for (const PopulationSpec& population : state.sketch.populations) {
        Field& count = state.field(population.name);
        const auto is_frozen = [&](const std::string& name) { return state.field(name).frozen; };
        if (count.frozen && std::ranges::any_of(population.fields, is_frozen)) {
            check_live_count(state, population.name, count.download());
        } else {
            start_count(state, population);
        }
        // A checkpoint may have more rows than an input that is given on top of it.
        for (const std::string& name : population.fields) {
            if (!std::exchange(state.field(name).frozen, false)) continue;
            clear_dead_rows(state, name);
            state.field(name).frozen = true;
        }
    }
}

void check_live_count(State& state, const std::string& field, const HostArray& values) {
    const PopulationSpec* population = find_named(state.sketch.populations, field);
    if (population == nullptr) return;
    const HostArray counts = convert(values, DType::int32);
    for (const int32_t count : counts.values<int32_t>()) {
        if (count >= 0 && count <= capacity_of(state, *population)) continue;
        throw_input_error("{} {} cannot be alive: their capacity is {}", count, field,
                          capacity_of(state, *population));
    }
}

void clear_rows_past_count(State& state, const std::string& field) {
    const PopulationSpec* population = find_named(state.sketch.populations, field);
    if (population == nullptr) return;
    state.abandon_drafts();
    for (const std::string& name : population->fields) clear_dead_rows(state, name);
}

}  // namespace runnel
