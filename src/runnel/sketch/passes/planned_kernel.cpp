#include "runnel/sketch/passes/planned_kernel.hpp"

#include <algorithm>
#include <utility>

#include "runnel/compute/launcher.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/codegen/debug_notes.hpp"
#include "runnel/sketch/codegen/generator.hpp"
#include "runnel/sketch/plan/raw_kernel.hpp"

namespace runnel {
namespace {

UniformValue edge_values(const FieldLayout& field, int side, const ParamValues& params) {
    std::array<double, 3> values{};
    for (size_t axis = 0; axis < values.size(); ++axis)
        values[axis] = evaluate(field.edges[axis][side].value, params);
    UniformValue value(values);
    if (is_integer(field.type.dtype)) value.kind = UniformValue::Kind::integer;
    return value;
}

ArrayUse window_of(const ArrayUse& whole, const FieldLayout& field, IndexRange rows) {
    const int64_t row_elements = field.grid.row_cells() * field.type.components;
    return whole.window(rows.first * row_elements, rows.count * row_elements).as_words();
}

Kernel compile(State& state, const BoundPass& pass, const KernelPlan& plan) {
    try {
        return state.device.engine().compile(generate_shader(pass, plan));
    } catch (const ShaderError& error) {
        throw ShaderError(in_users_words(error.what(), state.sketch, pass), error.glsl);
    }
}

}  // namespace

PlannedKernel::PlannedKernel(State& state, const BoundPass& pass, const KernelPlan& plan,
                             Field* total)
    : state_(state), pass_(pass), plan_(plan), total_(total), kernel_(compile(state, pass, plan)) {
    if (pass.code.unread_line) throw_input_error(*pass.code.unread_line, "this is not GLSL 4.30");
    // An array that the user declared as floats may hold floats.
    if (kernel_.rounds_doubles() && (pass.code.has_double_arrays || !pass.code.in_doubles)) {
        throw_input_error(
            pass.origin,
            "this driver would round the doubles that '{}' keeps in an array to floats. Index "
            "it with constants, or store unpackDouble2x32(value) in an array of uvec2",
            pass.name);
    }
    FaultSite site{kernel_, pass.name, pass.origin, pass.grid.rank, pass.radius, pass.shown_field};
    for (const FieldLayout& field : pass.scattered)
        site.scattered.emplace_back(field.name, field.grid);
    fault_arguments_ = watch_faults(state.errors, std::move(site));
    state.kernels.emplace_back(pass.name, kernel_);
    state.float_params.insert(pass.scope.float_params.begin(), pass.scope.float_params.end());
    state.float_metrics.insert(pass.scope.float_metrics.begin(), pass.scope.float_metrics.end());
}

Field& PlannedKernel::field(const FieldLayout& layout) const {
    return std::cmp_less(layout.number, state_.fields.size()) ? state_.fields[layout.number]
                                                              : *total_;
}

bool PlannedKernel::writes_slabs() const {
    return !plan_.frame && !pass_.is_raw() && !std::holds_alternative<NeighborSumsForm>(plan_.form);
}

void PlannedKernel::add_arguments(const Clock& clock, Arguments& arguments) const {
    arguments.insert(arguments.end(), fault_arguments_.begin(), fault_arguments_.end());
    arguments.push_back(
        {"rn_clock", std::array{clock.step, clock.visit, clock.visits_per_step, clock.period}});
    arguments.push_back({"rn_first_repeat", clock.visit % clock.period});
    if (pass_.code.builds_doubles()) arguments.push_back({"rn_zero", 0});
    if (pass_.scope.draws_random_numbers) {
        arguments.push_back({"rn_seed", std::array{state_.seed & UINT32_MAX, state_.seed >> 32U}});
        arguments.push_back({"rn_stream", pass_.stream << visit_bits});
    }
    for (const FieldLayout& input : plan_.inputs) {
        if (!input.windowed())
            arguments.push_back(
                {"rn_in_" + input.name + "_words", reads(field(input).values()).as_words()});
        arguments.push_back({"rn_below_" + input.name, edge_values(input, 0, state_.params)});
        arguments.push_back({"rn_above_" + input.name, edge_values(input, 1, state_.params)});
    }
    for (const FieldLayout& output : plan_.outputs) {
        if (writes_slabs() || plan_.draws_into(output)) continue;
        arguments.push_back(
            {"rn_out_" + output.name + "_words", writes(field(output).draft()).as_words()});
    }
    for (const FieldLayout& target : pass_.scattered) {
        const ArrayUse draft = writes(field(target).draft());
        arguments.push_back({"rn_scatter_" + target.name,
                             is_integer(target.type.dtype) ? draft : draft.as_words()});
    }
    if (state_.debug) {
        const int64_t room = std::clamp<int64_t>(state_.debug->room, 0, max_printed_lines);
        arguments.push_back({"rn_print_room", plan_.muted ? -1 : room});
    }
}

void PlannedKernel::run(const Clock& clock, Arguments arguments) const {
    if (pass_.grid.cells() == 0) return;
    add_arguments(clock, arguments);
    if (pass_.kind == PassKind::compute) dispatch_raw(arguments);
    run_launches(state_.device.engine(), plan_.launches, plan_.row_cost,
                 [&](const KernelLaunch& launch) {
                     plan_.frame ? draw(launch, arguments) : dispatch(launch, arguments);
                 });
    if (state_.debug) collect_debug_notes(state_, pass_, kernel_.shader(), clock.step);
}

void PlannedKernel::warm(Arguments arguments) const {
    // A raw pass cannot be launched on no cells: the user's code decides what a thread does.
    if (plan_.launches.empty() || pass_.is_raw()) return;
    add_arguments({}, arguments);
    const KernelLaunch& last = plan_.launches.back();
    const KernelLaunch empty{{last.first, 0}, false, 1, last.uniforms};
    plan_.frame ? draw(empty, arguments) : dispatch(empty, std::move(arguments));
}

void PlannedKernel::draw(const KernelLaunch& launch, const Arguments& arguments) const {
    std::vector<Array> targets;
    for (const FieldLayout& output : plan_.outputs) {
        if (plan_.draws_into(output)) targets.push_back(field(output).spare());
    }
    draw_rows(kernel_, targets, plan_.frame.value(), arguments, launch);
}

void PlannedKernel::dispatch(const KernelLaunch& launch, Arguments arguments) const {
    const int64_t halo = plan_.halo;
    arguments.push_back({"rn_first_row", launch.first});
    arguments.push_back({"rn_rows", launch.count});
    for (const auto& [name, value] : launch.uniforms) arguments.push_back({name, value});
    for (const FieldLayout& input : plan_.inputs) {
        if (!input.windowed()) continue;
        const int64_t first = launch.on_seam ? pass_.grid.rows() - 2 * halo : launch.first - halo;
        arguments.push_back({"rn_in_" + input.name + "_words",
                             launch.on_seam ? field(input).seam(2 * halo).as_words()
                                            : window_of(reads(field(input).values()), input,
                                                        {first, launch.count + 2 * halo})});
        arguments.push_back({"rn_window_" + input.name, first});
    }
    for (const FieldLayout& output : plan_.outputs) {
        if (!writes_slabs()) continue;
        arguments.push_back({"rn_out_" + output.name + "_words",
                             window_of(writes(field(output).spare()), output, launch)});
    }
    kernel_.dispatch_linear(launch.groups, arguments);
}

void PlannedKernel::dispatch_raw(const Arguments& shared) const {
    Engine& engine = state_.device.engine();
    const std::array<int, 3> size = kernel_.group_size();
    const Cost cell = cost_per_cell(pass_, plan_);
    const auto dispatches = plan_raw_dispatches(engine.capabilities(), pass_.grid, cell, size);
    run_launches(engine, dispatches, cell, [&](const RawDispatch& box) {
        std::array<int64_t, 3> first_thread{};
        std::array<int64_t, 3> all_groups{};
        for (size_t axis = 0; axis < 3; ++axis) {
            first_thread[axis] = box.first_group[axis] * size[axis];
            all_groups[axis] = ceil_div(pass_.grid.size[axis], size[axis]);
        }
        Arguments arguments = shared;
        arguments.insert(arguments.end(), {{"rn_first_group", box.first_group},
                                           {"rn_first_thread", first_thread},
                                           {"rn_group_count", all_groups}});
        kernel_.dispatch(box.groups, arguments);
    });
}

CellUpdate::CellUpdate(State& state, const PassPlan& plan, Field* total)
    : state_(state), plan_(plan) {
    for (const KernelPlan& kernel : plan.kernels)
        kernels_.emplace_back(state, plan.bound, kernel, total);
}

void CellUpdate::run(const Clock& clock, const Arguments& arguments) const {
    for (const FieldLayout& field : plan_.copied) state_.field(field.name).fill_draft();
    for (const PlannedKernel& kernel : kernels_) kernel.run(clock, arguments);
    state_.commit(plan_.swapped);
}

void CellUpdate::warm(const Arguments& arguments) const {
    for (const PlannedKernel& kernel : kernels_) kernel.warm(arguments);
    for (const FieldLayout& field : plan_.copied) state_.field(field.name).abandon_draft();
}

Arguments scope_arguments(const State& state, const Scope& scope) {
    Arguments arguments;
    for (const ParamSpec* param : scope.params) {
        arguments.push_back({param->name, uniform_value(*param, state.params.at(param->name))});
    }
    for (const std::string& name : scope.metrics) arguments.push_back({name, state.metric(name)});
    return arguments;
}

}  // namespace runnel
