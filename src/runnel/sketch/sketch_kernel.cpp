#include "runnel/sketch/sketch_kernel.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

/// In tokens of user code. It keeps a launch on a weak GPU well inside the watchdog's two seconds.
constexpr double work_per_launch = 0x1p38;
/// Shaders count a launch's cells in an int.
constexpr double most_cells_per_launch = 0x1p30;

int64_t cells_per_launch(const Routine& routine, const Recipe& recipe) {
    const double loop_passes =
        routine.code.has_loops ? std::pow(2.0 * routine.radius + 1, routine.grid.rank) : 1;
    const double work =
        routine.code.weight * loop_passes * static_cast<double>(recipe.runs_per_cell);
    return static_cast<int64_t>(std::clamp(work_per_launch / work, 0x1p16, most_cells_per_launch));
}

std::vector<Slab> slabs_for(const Routine& routine, const Recipe& recipe, const Fields& inputs) {
    const Grid& grid = routine.grid;
    if (grid.cells() == 0) return {};
    const std::optional<int64_t> window = window_rows(inputs);
    if (window && *window < least_window_rows(recipe.halo)) {
        refuse_at(
            routine.origin,
            format_text("'{}' needs {} slices of {} in one storage block, and this device's "
                        "holds {}. Make the longest axis the first, or use the fragment back end",
                        routine.name, least_window_rows(recipe.halo), describe(grid.shape()),
                        *window));
    }
    return plan_slabs(grid.rows(), recipe.halo, window,
                      std::max<int64_t>(1, cells_per_launch(routine, recipe) / grid.row_cells()));
}

UniformValue edge_values(const Field& field, int side, const ParamValues& params) {
    std::array<double, 3> values{};
    for (size_t axis = 0; axis < values.size(); ++axis) {
        values[axis] = evaluate(field.spec().edges[axis][side].value, params);
    }
    UniformValue value(values);
    if (is_integer(field.type().dtype)) value.kind = UniformValue::Kind::integer;
    return value;
}

ArrayUse rows_of(const ArrayUse& whole, const Field& field, int64_t first_row, int64_t rows) {
    return whole.window(first_row * field.row_elements(), rows * field.row_elements());
}

}  // namespace

std::optional<int64_t> window_rows(const Fields& fields) {
    std::optional<int64_t> least;
    for (const Field* field : fields) {
        if (field->windowed())
            least = std::min(field->rows_per_window(), least.value_or(INT64_MAX));
    }
    return least;
}

SketchKernel::SketchKernel(State& state, const Routine& routine, Recipe recipe, Layout layout)
    : state_(state),
      routine_(routine),
      recipe_(std::move(recipe)),
      layout_(std::move(layout)),
      inputs_(inputs_of(routine, recipe_)),
      slabs_(slabs_for(routine, recipe_, inputs_)),
      kernel_(state.device.compile(generate_shader(state, routine, recipe_))),
      fault_arguments_(state.faults.watch(
          {kernel_, routine.name, routine.origin, routine.grid.rank, routine.radius})) {
    if (kernel_.rounds_doubles()) {
        refuse_at(
            routine.origin,
            format_text(
                "this driver would round the doubles that '{}' keeps in an array to floats. Index "
                "it with constants, or store unpackDouble2x32(value) in an array of uvec2",
                routine.name));
    }
}

void SketchKernel::run(const Clock& clock, Arguments arguments) const {
    if (slabs_.empty()) return;
    add_shared_arguments(clock, arguments);
    if (kernel_.shader().stage() == Stage::fragment) {
        draw(arguments);
        return;
    }
    for (const Slab& slab : slabs_) {
        dispatch(slab, arguments);
        if (slabs_.size() > 1) state_.device.flush();
    }
}

void SketchKernel::warm(Arguments arguments) const {
    if (slabs_.empty()) return;
    add_shared_arguments({}, arguments);
    if (kernel_.shader().stage() == Stage::fragment) {
        kernel_.draw(targets(), arguments, 0, 0);
    } else {
        dispatch({slabs_.back().first_row, 0}, std::move(arguments));
    }
}

void SketchKernel::add_shared_arguments(const Clock& clock, Arguments& arguments) const {
    arguments.insert(arguments.end(), fault_arguments_.begin(), fault_arguments_.end());
    arguments.push_back(
        {"rn_clock", std::array{clock.step, clock.visit, clock.visits_per_step, clock.period}});
    arguments.push_back({"rn_first_repeat", clock.visit % clock.period});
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
}

std::vector<Array> SketchKernel::targets() const {
    std::vector<Array> spares;
    for (Field* field : recipe_.outputs) spares.push_back(field->spare());
    return spares;
}

void SketchKernel::draw(const Arguments& arguments) const {
    const std::vector<Array> spares = targets();
    const int height = spares.front().texture().height();
    const auto rows = static_cast<int>(ceil_div(height, std::ssize(slabs_)));
    for (int first = 0; first < height; first += rows) {
        kernel_.draw(spares, arguments, first, std::min(rows, height - first));
        if (slabs_.size() > 1) state_.device.flush();
    }
}

void SketchKernel::dispatch(const Slab& slab, Arguments arguments) const {
    const int64_t halo = recipe_.halo;
    arguments.push_back({"rn_first_row", slab.first_row});
    arguments.push_back({"rn_rows", slab.rows});
    for (Field* field : inputs_) {
        if (!field->windowed()) continue;
        const int64_t first =
            slab.on_seam ? routine_.grid.rows() - 2 * halo : slab.first_row - halo;
        const ArrayUse window =
            slab.on_seam ? field->seam(2 * halo)
                         : rows_of(reads(field->values()), *field, first, slab.rows + 2 * halo);
        arguments.push_back({"rn_in_" + field->name() + "_words", window.as_words()});
        arguments.push_back({"rn_window_" + field->name(), first});
    }
    for (Field* field : recipe_.outputs) {
        arguments.push_back(
            {"rn_out_" + field->name() + "_words",
             rows_of(writes(field->spare()), *field, slab.first_row, slab.rows).as_words()});
    }
    const int64_t groups = layout_(slab, arguments);
    kernel_.dispatch_linear(std::max<int64_t>(1, groups), arguments);
}

}  // namespace runnel
