#include "runnel/sketch/load/manifest.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_data.hpp"
#include "runnel/sketch/load/read_equations.hpp"
#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/load/read_grid.hpp"
#include "runnel/sketch/load/read_metric.hpp"
#include "runnel/sketch/load/read_op_table.hpp"
#include "runnel/sketch/load/read_param.hpp"
#include "runnel/sketch/load/read_particles.hpp"
#include "runnel/sketch/load/read_pass.hpp"
#include "runnel/sketch/load/read_presets.hpp"
#include "runnel/sketch/load/read_view.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

using Names = std::vector<std::string>;

constexpr int newest_format = 1;

void check_format(const TomlValue& root) {
    const TomlValue* format = root.find("format");
    if (format == nullptr) root.reject("a sketch starts with the line: format = 1");
    if (format->number() != newest_format) {
        format->reject(format_text("this Runnel reads sketch format {}, not {}", newest_format,
                                   format->number()));
    }
}

void read_fields(const TomlValue& root, Sketch& sketch) {
    const TomlValue* table = root.find("fields");
    if (table == nullptr) return;
    for (const TomlValue& entry : table->table())
        sketch.fields.push_back(read_field(entry, sketch));
}

void read_requirement(const TomlValue& entry, Sketch& sketch) {
    entry.allow_only({"condition", "message"});
    const Formula condition =
        entry.at("condition")
            .formula(concatenated(visible_param_names(sketch), names_of(sketch.metrics)));
    const bool names_metrics = std::ranges::any_of(condition.names(), [&](const auto& name) {
        return find_named(sketch.params, name) == nullptr;
    });
    sketch.requirements.push_back({condition, entry.at("message").text(), names_metrics});
}

}  // namespace

Sketch read_manifest(const std::string& path, const FileReader& read, bool in_doubles) {
    const TomlValue root = parse_toml(read(path).value_or(""), path);
    check_format(root);
    root.allow_only({"format",    "title", "description", "params",    "require",
                     "fields",    "init",  "step",        "measure",   "metrics",
                     "view",      "brush", "time",        "particles", "op",
                     "precision", "grid",  "equations",   "controls",  "presets"});
    Sketch sketch;
    sketch.title = root.text_or_empty("title");
    sketch.description = root.text_or_empty("description");
    if (const auto* precision = root.find("precision"))
        sketch.in_doubles = precision->choice({"single", "double"}) == 1;
    sketch.in_doubles |= in_doubles;
    if (const auto* table = root.find("params"))
        sketch.params = read_params(*table, sketch.in_doubles);
    read_grid(root, sketch);
    if (const auto* table = root.find("controls")) read_controls(*table, sketch);
    read_fields(root, sketch);
    const std::vector<EquationSpec> equations = read_equations(root, sketch);
    if (sketch.fields.empty()) root.at("fields").reject("a sketch needs a field");

    const std::filesystem::path folder = std::filesystem::path(path).parent_path();
    read_data_files(root, folder, sketch);
    if (const auto* table = root.find("particles")) read_populations(*table, sketch);
    read_metrics_and_time(root, sketch);
    const TimeMethod method = read_time_method(root);
    const StepEntries steps = read_step_entries(root);
    const PassReader passes(sketch, folder, read);
    sketch.init = passes.read_passes(root.find("init"));
    sketch.step = passes.read_passes(&steps.passes);
    sketch.measure = passes.read_passes(root.find("measure"));
    if (const auto* requirements = root.find("require")) {
        for (const TomlValue& entry : requirements->list()) read_requirement(entry, sketch);
    }
    EquationSystem system(sketch, equations);
    lower_expressions(system);
    lower_equations(system, method, steps.place_of_equations);
    sketch.view = read_view(root.find("view"), sketch);
    sketch.view.color = passes.read_color_function(root.find("view"));
    sketch.brush = passes.read_brush(root);
    complete_populations(sketch);
    if (const auto* table = root.find("op")) read_op_table(*table, sketch);
    if (sketch.op && sketch.op->follows_precision && !sketch.in_doubles)
        sketch.op->in_doubles = std::make_shared<Sketch>(read_manifest(path, read, true));
    if (const auto* table = root.find("presets")) sketch.presets = read_presets(*table, sketch);
    note_hidden_builtins(sketch);
    return sketch;
}

}  // namespace runnel
