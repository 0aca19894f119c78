#include "runnel/sketch/passes/strips.hpp"

#include <algorithm>

namespace runnel::strips {
namespace {

constexpr int shuffle_lanes = 32;
constexpr int shared_memory_lanes = 64;
constexpr int volume_lanes = 8;

bool wraps(const Field* field, int axis) {
    return field->spec().edges[axis][0].kind == Edge::Kind::wrap;
}

}  // namespace

int margin_of(const BoundPass& routine) {
    return std::max(routine.radius, 1);
}

bool uses_shuffles(const State& state) {
    return state.device.engine().capabilities().features.shuffles_in_warps;
}

bool is_volume(const BoundPass& routine) {
    return routine.grid.rank == 3;
}

int lanes_of(const State& state, const BoundPass& routine) {
    if (is_volume(routine)) return volume_lanes;
    return uses_shuffles(state) ? shuffle_lanes : shared_memory_lanes;
}

int lines_of(const State& state, const BoundPass& routine) {
    return is_volume(routine)
               ? std::clamp(state.tuning.lines.value_or(default_lines) / 4 * 4, 4, 128)
               : 1;
}

bool needs_guard(const BoundPass& routine) {
    const UserCode& code = routine.code;
    return code.has_loops || code.has_computed_indices ||
           code.largest_literal_offset > routine.radius;
}

bool is_star(const BoundPass& routine) {
    return !routine.code.reads_diagonals && !needs_guard(routine);
}

int view_lines(const BoundPass& routine) {
    return is_volume(routine) ? 2 * margin_of(routine) + 1 : 1;
}

int words_per_cell(const BoundPass& routine) {
    int words = 0;
    for (const Field* field : routine.nearby) {
        words += field->type().words() == 3 ? 4 : field->type().words();
    }
    return words;
}

int64_t strip_cells(const State& state, const BoundPass& routine, int depth) {
    return 4 * (lanes_of(state, routine) - 2 * ceil_div(int64_t{depth} * margin_of(routine), 4));
}

int64_t strip_lines(const State& state, const BoundPass& routine, int depth) {
    return is_volume(routine) ? lines_of(state, routine) - 2 * depth * margin_of(routine) : 1;
}

int64_t strips_in_band(const State& state, const BoundPass& routine, int depth) {
    return ceil_div(routine.grid.size[0], strip_cells(state, routine, depth)) *
           (is_volume(routine) ? ceil_div(routine.grid.size[1], strip_lines(state, routine, depth))
                               : 1);
}

int64_t shared_bytes(const State& state, const BoundPass& routine, int depth) {
    const int64_t line_bytes = int64_t{4} * words_per_cell(routine) * lanes_of(state, routine);
    const int places = is_star(routine) ? depth : 2 + depth % 2;
    if (is_volume(routine)) return line_bytes * 4 * lines_of(state, routine) * places;
    return uses_shuffles(state) ? 0 : line_bytes * 2 * depth * margin_of(routine);
}

bool has_edges(const BoundPass& routine) {
    return std::ranges::any_of(routine.nearby, [&](const Field* field) {
        return !wraps(field, 0) || !wraps(field, routine.grid.rank - 1);
    });
}

bool has_fixed_slots(const BoundPass& routine) {
    return routine.grid.size[0] % 4 == 0 ||
           (!needs_guard(routine) && std::ranges::none_of(routine.nearby, [](const Field* field) {
               return wraps(field, 0);
           }));
}

}  // namespace runnel::strips
