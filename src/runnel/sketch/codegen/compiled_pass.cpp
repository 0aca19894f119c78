#include "runnel/sketch/codegen/compiled_pass.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/codegen/debug_notes.hpp"

namespace runnel {
namespace {

/// In tokens of user code. It keeps a launch on a weak GPU well inside the watchdog's two seconds.
constexpr double work_per_launch = 0x1p38;
/// A sixth of a second for a GPU that shares the memory of a laptop.
constexpr double bytes_per_launch = 0x1p32;
/// Shaders count a launch's cells in an int.
constexpr double max_cells_per_launch = 0x1p30;
/// A guess for the loops of a raw pass, which no radius bounds.
constexpr double raw_loop_passes = 256;

UniformValue edge_values(const Field& field, int side, const ParamValues& params) {
    std::array<double, 3> values{};
    for (size_t axis = 0; axis < values.size(); ++axis) {
        values[axis] = evaluate(field.spec().edges[axis][side].value, params);
    }
    UniformValue value(values);
    if (is_integer(field.type().dtype)) value.kind = UniformValue::Kind::integer;
    return value;
}

/// Puts the names that the user wrote back into a compiler's message.
std::string in_users_words(std::string message, const State& state, const BoundPass& routine) {
    for (const Field& field : state.fields) {
        for (const char* member :
             {"at", "sample", "size", "given", "set", "add", "min", "max", "compare_swap"}) {
            message = replace_all(message, format_text("rn_{}_{}", member, field.name()),
                                  format_text("{}.{}", field.name(), member));
        }
    }
    const std::map<std::string, std::string> names{{"rn_put", "printf"},
                                                   {"rn_holds", "assert"},
                                                   {"rn_main", "main"},
                                                   {"rn_own_", ""},
                                                   {"rn_exact_", ""}};
    for (const auto& [generated, written] : names)
        message = replace_all(message, generated, written);
    // Mesa names the overload that is missing, and NVIDIA the cast that it tried.
    const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
    if (routine.kind == PassKind::shadertoy &&
        (says("sampler2D, vec3") || (says(R"(from "vec3" to "vec2")") && says("iChannel")))) {
        message += "\nThis channel has two axes: cube maps and volumes are unsupported";
    }
    return message;
}

Kernel compile(State& state, const BoundPass& routine, const KernelTemplate& recipe) {
    try {
        return state.device.engine().compile(generate_shader(state, routine, recipe));
    } catch (const ShaderError& error) {
        throw ShaderError(in_users_words(error.what(), state, routine), error.glsl);
    }
}

Arguments watch_pass(State& state, const BoundPass& routine, const Kernel& kernel) {
    state.kernels.emplace_back(routine.name, kernel);
    FaultSite site{kernel,         routine.name,
                   routine.origin, routine.grid.rank,
                   routine.radius, field_to_show(state, routine)};
    for (const Field* field : routine.scattered)
        site.scattered.emplace_back(field->name(), field->grid());
    return watch_faults(state.errors, std::move(site));
}

}  // namespace

int64_t cells_per_launch(const BoundPass& routine, const KernelTemplate& recipe) {
    double loop_passes = std::pow(2.0 * routine.radius + 1, routine.grid.rank);
    if (routine.kind && is_raw(*routine.kind)) loop_passes = std::max(loop_passes, raw_loop_passes);
    const double work = routine.code.weight * (routine.code.has_loops ? loop_passes : 1) *
                        static_cast<double>(recipe.runs_per_cell);
    double bytes = 0;
    for (const Fields& fields : {inputs_of(routine, recipe), recipe.outputs}) {
        for (const Field* field : fields) bytes += 4.0 * field->type().words();
    }
    const double cells = std::min(work_per_launch / work, bytes_per_launch / std::max(bytes, 4.0));
    return static_cast<int64_t>(std::clamp(cells, 0x1p16, max_cells_per_launch));
}

CompiledPass::CompiledPass(State& state, const BoundPass& routine, const KernelTemplate& recipe)
    : state_(state),
      routine_(routine),
      inputs_(inputs_of(routine, recipe)),
      muted_(recipe.muted),
      kernel_(compile(state, routine, recipe)),
      fault_arguments_(watch_pass(state, routine, kernel_)) {
    if (routine.code.unread_line) {
        throw_input_error(*routine.code.unread_line, "this is not GLSL 4.30");
    }
    // An array that the user declared as floats may hold floats.
    if (kernel_.rounds_doubles() && (routine.code.has_double_arrays || !routine.code.in_doubles)) {
        throw_input_error(
            routine.origin,

            "this driver would round the doubles that '{}' keeps in an array to floats. Index "
            "it with constants, or store unpackDouble2x32(value) in an array of uvec2",
            routine.name);
    }
}

void CompiledPass::add_arguments(const Clock& clock, Arguments& arguments) const {
    arguments.insert(arguments.end(), fault_arguments_.begin(), fault_arguments_.end());
    arguments.push_back(
        {"rn_clock", std::array{clock.step, clock.visit, clock.visits_per_step, clock.period}});
    arguments.push_back({"rn_first_repeat", clock.visit % clock.period});
    if (routine_.code.builds_doubles()) arguments.push_back({"rn_zero", 0});
    if (routine_.scope.draws_random_numbers) {
        arguments.push_back({"rn_seed", std::array{state_.seed & UINT32_MAX, state_.seed >> 32U}});
        arguments.push_back({"rn_stream", routine_.stream << visit_bits});
    }
    for (const Field* field : inputs_) {
        if (!field->windowed()) {
            arguments.push_back(
                {"rn_in_" + field->name() + "_words", reads(field->values()).as_words()});
        }
        arguments.push_back({"rn_below_" + field->name(), edge_values(*field, 0, state_.params)});
        arguments.push_back({"rn_above_" + field->name(), edge_values(*field, 1, state_.params)});
    }
    for (Field* field : routine_.scattered) {
        const ArrayUse draft = writes(field->draft());
        arguments.push_back({"rn_scatter_" + field->name(),
                             is_integer(field->type().dtype) ? draft : draft.as_words()});
    }
    if (state_.debug) {
        const int64_t room = std::clamp<int64_t>(state_.debug->room, 0, max_printed_lines);
        arguments.push_back({"rn_print_room", muted_ ? -1 : room});
    }
}

void CompiledPass::inspect(const Clock& clock) const {
    if (state_.debug) collect_debug_notes(state_, routine_, kernel_.shader(), clock.step);
}

}  // namespace runnel
