#include "viewer/session/starting.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/render/view.hpp"

namespace runnel::viewer {
namespace {

/// At any fusion depth, this many steps use the deep, the shallow and the single-step kernel.
constexpr int64_t steps_for_every_kernel = 53;

bool has_columns(const std::string& file, const FieldSpec& field) {
    if (field.columns.empty()) return false;
    try {
        load_array(format_text("{}:{}", file, fmt::join(field.columns, ",")));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

void prepare_to_play(Device& device, SketchRun& simulation) {
    prepare_view(device, simulation);
    simulation.expect();
    simulation.prepare(steps_for_every_kernel);
}

SketchRun start_simulation(Device& device, const Launch& launch, const Sketch& sketch,
                           const std::shared_ptr<DebugLog>& log, std::vector<std::string>& notes) {
    RunOptions options{.backend = launch.backend,
                       .seed = launch.seed.value_or(0),
                       .params = launch.params,
                       .recalls_tuning = true,
                       .debug = launch.debug ? log : nullptr};
    if (!launch.resume.empty()) {
        Checkpoint saved = load_checkpoint(launch.resume);
        if (!saved.sweep.empty()) {
            throw_input_error(
                "{} is of an ensemble, and the viewer runs one simulation; in Python, "
                "Simulation(resume=...).view() shows each member",
                launch.resume);
        }
        saved.seed = launch.seed.value_or(saved.seed);
        options.resume = std::make_shared<Checkpoint>(std::move(saved));
    }
    for (const auto& [field, file] : launch.inputs) {
        LoadedArray loaded = load_field(sketch, field, file);
        std::ranges::copy(loaded.notes, std::back_inserter(notes));
        options.inputs.emplace(field, std::move(loaded));
    }
    SketchRun simulation(device, sketch, std::move(options));
    for (const std::string& note : simulation.notes()) {
        if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
    prepare_to_play(device, simulation);
    return simulation;
}

void add_input(Launch& launch, const Sketch& sketch, const std::string& file,
               const std::string& field) {
    const LoadedArray loaded = load_field(sketch, field, file);
    launch.params = by_component(sketch, launch.params);
    // The file's own params and shape override earlier settings.
    for (const auto& [name, value] : loaded.params) launch.params.erase(name);
    if (loaded.params.contains("box")) {
        for (const char* side : {"box_y", "box_z"}) launch.params.erase(side);
    }
    if (loaded.content != Content::pattern && population_of(sketch, field) == nullptr) {
        for (const Formula& axis : require_named(sketch.fields, field, "field").shape) {
            launch.params.erase(axis.lone_name().value_or(""));
        }
    }
    launch.inputs[field] = file;
    launch.resume.clear();
    for (const FieldSpec& other : sketch.fields) {
        const bool has_rows = loaded.content == Content::table || loaded.content == Content::atoms;
        if (has_rows && other.name != field && has_columns(file, other))
            launch.inputs[other.name] = file;
    }
}

}  // namespace runnel::viewer
