#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/plan_report.hpp"
#include "cli/run/stepper.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/codegen/generator.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/plan/profiles.hpp"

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

/// A vector's type, and what its components allow.
std::string allowed_vectors(const ParamSpec& param, const Sketch& sketch) {
    std::vector<std::string> limits;
    limits.reserve(param.components.size());
    for (const std::string& name : param.components)
        limits.push_back(allowed_values(require_named(sketch.params, name, "param")));
    if (std::ranges::count(limits, limits[0]) == std::ssize(limits)) limits.resize(1);
    const std::string each = format_text("{}", fmt::join(limits, "; "));
    return (param.is_color ? "color" : glsl_type_of(param)) + (each.empty() ? "" : ", " + each);
}

Section describe_params(const Sketch& sketch, const ParamValues& params) {
    Section section;
    for (const ParamSpec& param : sketch.params) {
        if (is_internal(param)) continue;
        if (param.is_component()) continue;
        section.json.push_back(
            {{"name", param.name}, {"value", json_of_param(param, params)}, {"doc", param.doc}});
        section.rows.push_back(
            {param.name, format_param(param, params),
             param.is_vector() ? allowed_vectors(param, sketch) : allowed_values(param),
             param.doc});
    }
    return section;
}

Section describe_presets(const Sketch& sketch) {
    Section section;
    for (const Preset& preset : sketch.presets) {
        std::vector<std::string> settings;
        for (const auto& [name, text] : preset.params)
            settings.push_back(format_text("{}={}", name, text));
        section.json.push_back({{"name", preset.name}, {"params", preset.params}});
        section.rows.push_back({preset.name, format_text("{}", fmt::join(settings, " "))});
    }
    return section;
}

Section describe_fields(const Sketch& sketch, const ParamValues& params) {
    Section section;
    for (const FieldSpec& field : sketch.fields) {
        if (field.is_scratch) continue;
        const Shape shape = grid_of(field, params).shape(field.type.components);
        section.json.push_back({{"name", field.name},
                                {"type", field.type.glsl},
                                {"shape", shape},
                                {"doc", field.doc}});
        section.rows.push_back({field.name, field.type.glsl, describe(shape), field.doc});
    }
    return section;
}

Section describe_passes(const StepPlan& plan) {
    Section section;
    const std::vector<PassReport> reports = report_passes(plan.step);
    for (size_t index = 0; index < reports.size(); ++index) {
        const PassReport& pass = reports[index];
        const std::string& reason = plan.step.passes[index].unfused_because;
        section.json.push_back({{"name", pass.name},
                                {"backend", name_of(pass.backend)},
                                {"form", pass.form},
                                {"steps_per_pass", pass.steps_per_pass},
                                {"not_fused", reason.empty() ? Json() : Json(reason)}});
        section.rows.push_back({pass.name, std::string(name_of(pass.backend)), pass.form,
                                !reason.empty() ? "not fused: " + reason
                                : pass.steps_per_pass > 1
                                    ? format_text("{} steps a pass", pass.steps_per_pass)
                                    : ""});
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
    simulation.expect();
    simulation.prepare(fused_batch);
    default_view_settings(simulation);
    const ViewSpec& view = simulation.sketch().view;
    if (view.color || view.markers || !view.other_curves.empty()) prepare_view(device, simulation);
    // Offsets and loops that are worked out at run time only show their faults in a step.
    simulation.step(1);
    if (simulation.sketch().brush) simulation.paint({});
    simulation.finish();
    for (const MetricSpec& metric : simulation.sketch().metrics)
        simulation.member_metrics(metric.name);
    return simulation;
}

/// A sketch as it is planned for one device or profile.
struct Checked {
    const Sketch& sketch;
    const ParamValues& params;
    const StepPlan& plan;
    std::string device;
    std::vector<GeneratedShader> shaders;
};

void print_report(const Checked& checked, const CheckRequest& request,
                  const SharedOptions& shared) {
    const std::vector<std::string> metrics = names_of(checked.sketch.metrics);
    const Section params = describe_params(checked.sketch, checked.params);
    const Section presets = describe_presets(checked.sketch);
    const Section fields = describe_fields(checked.sketch, checked.params);
    const Section passes = describe_passes(checked.plan);
    if (shared.json) {
        Json report{{"sketch", request.sketch}, {"title", checked.sketch.title},
                    {"device", checked.device}, {"backend", name_of(shared.backend_or_auto())},
                    {"params", params.json},    {"fields", fields.json},
                    {"passes", passes.json},    {"metrics", metrics}};
        report["presets"] = presets.json;
        if (request.shows_plan) report["plan"] = describe_plan(checked.plan);
        if (request.shows_glsl) {
            for (const auto& [name, glsl] : checked.shaders)
                report["shaders"].push_back({{"name", name}, {"glsl", glsl}});
        }
        return print_json(report);
    }
    if (request.shows_plan || !request.shows_glsl) {
        print(format_text("{} {} {}\n", request.sketch,
                          request.profile || request.ranks ? "is planned, but not compiled, for"
                                                           : "compiles and steps on",
                          checked.device));
    }
    if (request.shows_plan) print_plan(describe_plan(checked.plan));
    if (request.shows_glsl) print_shaders(checked.shaders);
    if (request.shows_plan || request.shows_glsl) return;
    print_table("\nParams", params.rows);
    if (!presets.rows.empty()) print_table("\nPresets (--preset NAME)", presets.rows);
    print_table("\nFields", fields.rows);
    print_table("\nPasses", passes.rows);
    if (const PhasePlan& step = checked.plan.step;
        !step.groups.empty() && !step.steps_unfused_because.empty()) {
        print(format_text("  Whole steps do not fuse: {}\n", step.steps_unfused_because));
    }
    if (!metrics.empty()) print(format_text("\nMetrics\n  {}\n", fmt::join(metrics, ", ")));
}

/// Compiles and runs nothing.
void check_plan_alone(const gl::Capabilities& device, const Sketch& sketch,
                      const CheckRequest& request, const SharedOptions& shared) {
    RunOptions options = options_for(request, sketch, shared);
    if (request.ranks > 1 && options.sweep.empty())
        options.shares.assign(request.ranks.value_or(1), 1);
    const PlanInputs inputs = plan_inputs_for(device, sketch, std::move(options));
    const StepPlan plan = plan_sketch(inputs);
    const std::string where = inputs.split.is_active()
                                  ? format_text("the first of {} ranks on {}",
                                                inputs.split.shares.size(), device.renderer)
                                  : device.renderer;
    print_report({sketch, inputs.params, plan, where, generate_all_shaders(inputs, plan)}, request,
                 shared);
}

}  // namespace

void check_command(const CheckRequest& request, const SharedOptions& shared) {
    const Sketch sketch = load_sketch(request.sketch);
    if (request.profile) {
        return check_plan_alone(
            require_named(profiles(), lower_case(*request.profile), "profile").device, sketch,
            request, shared);
    }
    Device device({.choice = shared.device});
    if (request.ranks)
        return check_plan_alone(device.engine().capabilities(), sketch, request, shared);
    RunOptions options = options_for(request, sketch, shared);
    PrintedLines printed(options.debug);
    try {
        const SketchRun simulation = exercise(device, sketch, std::move(options));
        printed.flush();
        print_report(
            {sketch, simulation.params(), simulation.plan(), device.name(), simulation.shaders()},
            request, shared);
    } catch (const ShaderError& error) {
        if (request.shows_glsl && !shared.json) print_shaders({{"does not compile", error.glsl}});
        throw;
    }
}

}  // namespace runnel::cli
