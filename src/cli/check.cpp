#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/stepper.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::cli {
namespace {

/// One part of the description, in both forms.
struct Section {
    Json json = Json::array();
    TextRows rows;
};

std::string allowed_values(const ParamSpec& param) {
    if (param.derived) return "= " + param.derived->text();
    if (param.default_formula) return "default " + param.default_formula->text();
    if (!param.choices.empty()) return format_text("{}", fmt::join(param.choices, ", "));
    if (param.min && param.max) return format_text("{} to {}", *param.min, *param.max);
    if (param.min) return format_text("at least {}", *param.min);
    if (param.max) return format_text("at most {}", *param.max);
    return "";
}

Json json_value(const ParamSpec& param, double value) {
    return std::visit([](const auto& typed) { return Json(typed); }, typed_value(param, value));
}

Section describe_params(const SketchRun& simulation) {
    Section section;
    for (const ParamSpec& param : simulation.sketch().params) {
        const double value = simulation.params().at(param.name);
        section.json.push_back(
            {{"name", param.name}, {"value", json_value(param, value)}, {"doc", param.doc}});
        section.rows.push_back(
            {param.name, format_option(param, value), allowed_values(param), param.doc});
    }
    return section;
}

Section describe_fields(const SketchRun& simulation) {
    Section section;
    for (const FieldSpec& field : simulation.sketch().fields) {
        const Shape shape = simulation.shape_of(field.name);
        section.json.push_back({{"name", field.name},
                                {"type", field.type.glsl},
                                {"shape", shape},
                                {"doc", field.doc}});
        section.rows.push_back({field.name, field.type.glsl, describe(shape), field.doc});
    }
    return section;
}

Section describe_passes(SketchRun& simulation) {
    Section section;
    for (const PassReport& pass : simulation.passes()) {
        section.json.push_back({{"name", pass.name},
                                {"backend", name_of(pass.backend)},
                                {"form", pass.form},
                                {"steps_per_pass", pass.steps_per_pass}});
        section.rows.push_back(
            {pass.name, std::string(name_of(pass.backend)), pass.form,
             pass.steps_per_pass > 1 ? format_text("{} steps a pass", pass.steps_per_pass) : ""});
    }
    return section;
}

void print_shaders(const std::vector<GeneratedShader>& shaders) {
    for (const auto& [name, glsl] : shaders)
        print(format_text("// ==== {} ====\n{}\n", name, glsl));
}

/// Compiles and runs all that the sketch has.
SketchRun exercise(Device& device, Sketch sketch, RunOptions options) {
    SketchRun simulation(device, std::move(sketch), std::move(options));
    print_notes(simulation);
    simulation.prepare(fused_batch);
    default_view_settings(simulation);
    // Offsets and loops that are worked out at run time only show their faults in a step.
    simulation.step(1);
    if (simulation.sketch().brush) simulation.paint({});
    simulation.finish();
    for (const MetricSpec& metric : simulation.sketch().metrics) simulation.metric(metric.name);
    return simulation;
}

void print_report(SketchRun& simulation, const Device& device, const CheckRequest& request,
                  const SharedOptions& shared) {
    const std::string& sketch_name = request.sketch;
    const Sketch& sketch = simulation.sketch();
    const std::vector<std::string> metrics = names_of(sketch.metrics);
    const std::string label = device.name();
    const Section params = describe_params(simulation);
    const Section fields = describe_fields(simulation);
    const Section passes = describe_passes(simulation);
    if (shared.json) {
        Json report{{"sketch", sketch_name}, {"title", sketch.title},
                    {"device", label},       {"backend", name_of(shared.backend_or_auto())},
                    {"params", params.json}, {"fields", fields.json},
                    {"passes", passes.json}, {"metrics", metrics}};
        if (request.shows_glsl) {
            for (const auto& [name, glsl] : simulation.shaders()) {
                report["shaders"].push_back({{"name", name}, {"glsl", glsl}});
            }
        }
        return print_json(report);
    }
    if (request.shows_glsl) return print_shaders(simulation.shaders());
    print(format_text("{} compiles and steps on {}\n", sketch_name, label));
    print_table("\nParams", params.rows);
    print_table("\nFields", fields.rows);
    print_table("\nPasses", passes.rows);
    if (!metrics.empty()) print(format_text("\nMetrics\n  {}\n", fmt::join(metrics, ", ")));
}

}  // namespace

void check_command(const CheckRequest& request, const SharedOptions& shared) {
    const Sketch sketch = load_sketch(request.sketch);
    Device device({.choice = shared.device});
    RunOptions options = options_for(request, sketch, shared);
    PrintedLines printed(options.debug);
    try {
        SketchRun simulation = exercise(device, sketch, std::move(options));
        printed.flush();
        print_report(simulation, device, request, shared);
    } catch (const ShaderError& error) {
        if (request.shows_glsl && !shared.json) print_shaders({{"does not compile", error.glsl}});
        throw;
    }
}

}  // namespace runnel::cli
