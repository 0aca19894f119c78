#include "runnel/sketch/plan/vector_kernel.hpp"

#include <algorithm>
#include <bit>

namespace runnel {
namespace {

constexpr int max_vector_radius = 4;
/// A smaller grid does not fill a GPU even with a thread for each cell.
constexpr int64_t min_vector_cells = int64_t{1} << 19;
/// Heavier code would take too long to compile with a copy for each slot.
constexpr int max_vector_weight = 4000;
/// Heavy code runs faster in two slots than in four. It leaves a GPU few threads to hide their
/// starts behind, so they march a few rows in 2-D too.
constexpr int heavy_weight = 2000;
constexpr int64_t rows_of_heavy_code = 4;
/// Of 255 registers, those for a thread's view of the fields.
constexpr int64_t max_view_words = 128;
/// How far `runnel tune` may go past that and the weight.
constexpr int64_t tuning_factor = 2;
/// Marching takes many registers, so smaller groups fill a multiprocessor better.
constexpr int marching_threads = 128;
/// The threads that keep a large GPU busy to the end of a launch.
constexpr int64_t wanted_vector_threads = int64_t{1} << 19;
constexpr int64_t max_marched_rows = 64;

std::set<std::array<int, 3>> vectors_read(const BoundPass& pass, const FieldLayout& field,
                                          int slots) {
    std::set<std::array<int, 3>> vectors;
    for (const auto& [low, high] : boxes_read(pass, field.name)) {
        // These round down, and up, for offsets of either sign.
        const int first = (low[0] + max_vector_radius) / slots - max_vector_radius / slots;
        const int last = max_vector_radius / slots - (max_vector_radius - high[0]) / slots;
        for (int x = first; x <= last; ++x) {
            for (int y = low[1]; y <= high[1]; ++y) {
                for (int z = low[2]; z <= high[2]; ++z) vectors.insert({x, y, z});
            }
        }
    }
    return vectors;
}

/// Four cells, unless they would span several sectors of memory, which a store should fill at once.
int slots_for(const BoundPass& pass) {
    const auto is_wide = [](const FieldLayout& field) { return field.cell_bytes() >= 16; };
    return std::ranges::any_of(pass.fields(), is_wide) || pass.code.size.weight > heavy_weight ? 2
                                                                                               : 4;
}

int64_t rows_to_march(const PlanInputs& inputs, const BoundPass& pass, int slots) {
    if (pass.may_lose_loops) return 1;
    if (inputs.tuning.band_rows) return std::max(1, *inputs.tuning.band_rows);
    if (pass.grid.rank == 2 && pass.radius > 0 && pass.code.size.weight > heavy_weight)
        return rows_of_heavy_code;
    // In 2-D a group's lines are neighbouring rows, so the cache already serves the rows around.
    const auto reaches_rows = [&](const FieldLayout& field) {
        return reach_of(pass, field).at(2) != std::array{0, 0};
    };
    if (std::ranges::none_of(pass.nearby, reaches_rows)) return 1;
    return std::clamp<int64_t>(
        pass.own_cells() * pass.scope.members / slots / inputs.device.scaled(wanted_vector_threads),
        inputs.device.strict ? 3 : 1, max_marched_rows);
}

int64_t words_of_view(const BoundPass& pass, const VectorsForm& form) {
    int64_t words = 0;
    for (const FieldLayout& field : pass.nearby)
        words += std::ssize(form.reads.at(field.name)) * form.slots * field.type.words();
    return words;
}

bool gains_from(const PlanInputs& inputs, const BoundPass& pass, const VectorsForm& form) {
    // Offsets that stay unknown would put the view into memory.
    const CodeSize& size = pass.code.size;
    return !pass.emulates_doubles &&
           words_of_view(pass, form) <= inputs.device.scaled_registers(max_view_words) &&
           size.weight <= max_vector_weight && !size.has_open_loops && !size.has_varying_indices &&
           (size.loop_passes == 0 || pass.is_unrolled(form.slots)) &&
           (form.slots > 1 || form.band_rows > 1) &&
           (pass.own_cells() * pass.scope.members >= inputs.device.scaled(min_vector_cells) ||
            inputs.device.strict);
}

/// The pass's vector kernel, if it can have one that compiles in good time.
std::optional<VectorsForm> possible_vectors(const PlanInputs& inputs, const BoundPass& pass) {
    const Grid& grid = pass.grid;
    const SketchTuning& tuning = inputs.tuning;
    const CodeSize& size = pass.code.size;
    // A driver's cap on loop passes would have to last for all the slots.
    const bool is_capped =
        pass.may_lose_loops && (size.has_open_loops || size.weight > max_vector_weight);
    if (grid.rank < 2 || pass.debug || pass.uses_arrays() || !pass.scattered.empty() || is_capped ||
        pass.radius > std::min<int64_t>(max_vector_radius, grid.shortest()) ||
        size.weight > tuning_factor * max_vector_weight) {
        return std::nullopt;
    }
    VectorsForm form{.slots = slots_within(tuning.slots.value_or(slots_for(pass)))};
    while (grid.size[0] % form.slots != 0) form.slots /= 2;
    for (const FieldLayout& field : pass.nearby)
        form.reads[field.name] = vectors_read(pass, field, form.slots);
    if (words_of_view(pass, form) > tuning_factor * max_view_words) return std::nullopt;

    form.band_rows = static_cast<int>(rows_to_march(inputs, pass, form.slots));
    const int threads = form.band_rows > 1 && !tuning.threads
                            ? marching_threads
                            : static_cast<int>(std::bit_floor<unsigned>(cell_threads(inputs)));
    const auto across = static_cast<int>(std::bit_ceil<uint64_t>(
        std::clamp<int64_t>(grid.size[0] / form.slots, 1, grid.rank == 2 ? 64 : 32)));
    form.lanes = std::clamp(
        static_cast<int>(std::bit_floor<unsigned>(tuning.lanes.value_or(across))), 1, threads);
    form.lines = threads / form.lanes;
    return form;
}

void use_vectors(const Grid& grid, const VectorsForm& form, KernelPlan& kernel) {
    kernel.form = form;
    const int64_t across = ceil_div(grid.size[0] / form.slots, form.lanes);
    for (KernelLaunch& launch : kernel.launches) {
        const int64_t bands = ceil_div(launch.count, form.band_rows);
        launch.groups = across * (grid.rank == 3 ? ceil_div(grid.size[1], form.lines) * bands
                                                 : ceil_div(bands, form.lines));
        launch.uniforms["rn_band_rows"] = form.band_rows;
    }
}

}  // namespace

void plan_vector_kernels(const PlanInputs& inputs, PassPlan& plan) {
    const BoundPass& pass = plan.bound;
    if (pass.packed || inputs.split.draws) return;
    std::optional<VectorsForm> form = possible_vectors(inputs, pass);
    const std::optional<int>& slots = inputs.tuning.slots;
    const bool is_used = form && (slots ? *slots > 0 : gains_from(inputs, pass, *form));
    plan.knobs.push_back(knob_except("threads", {64, 128, 256, 512, 1024},
                                     is_used ? form->lanes * form->lines : cell_threads(inputs)));
    if (form) plan.knobs.push_back(knob_except("slots", {0, 2, 4}, is_used ? form->slots : 0));
    if (!form || !is_used) return;
    for (KernelPlan& kernel : plan.kernels) use_vectors(pass.grid, *form, kernel);
    plan.knobs.push_back(knob_except("lanes", {8, 16, 32, 64}, form->lanes));
    if (pass.radius > 0)
        plan.knobs.push_back(knob_except("band_rows", {1, 8, 32, 128}, form->band_rows));
}

}  // namespace runnel
