#include "runnel/sketch/codegen/slab_launcher.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

std::vector<Slab> slabs_for(const BoundPass& routine, const KernelTemplate& recipe,
                            const Fields& inputs) {
    const Grid& grid = routine.grid;
    if (grid.cells() == 0) return {};
    const std::optional<int64_t> window = window_rows(inputs);
    if (window && *window < min_window_rows(recipe.halo)) {
        throw_input_error(routine.origin,
                          "'{}' needs {} slices of {} in one storage block, and this device's "
                          "holds {}. Make the longest axis the first, or use the fragment back end",
                          routine.name, min_window_rows(recipe.halo), describe(grid.shape()),
                          *window);
    }
    return plan_slabs(grid.rows(), recipe.halo, window,
                      std::max<int64_t>(1, cells_per_launch(routine, recipe) / grid.row_cells()));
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

SlabLauncher::SlabLauncher(State& state, const BoundPass& routine, KernelTemplate recipe,
                           Layout layout)
    : state_(state),
      routine_(routine),
      recipe_(std::move(recipe)),
      layout_(std::move(layout)),
      inputs_(inputs_of(routine, recipe_)),
      slabs_(slabs_for(routine, recipe_, inputs_)),
      compiled_(state, routine, recipe_) {}

void SlabLauncher::run(const Clock& clock, Arguments arguments) const {
    if (slabs_.empty()) return;
    compiled_.add_arguments(clock, arguments);
    const int64_t max_cells = cells_per_launch(routine_, recipe_);
    const int64_t slab_cells = routine_.grid.cells() / std::ssize(slabs_);
    if (draws()) {
        const int height = packed_extent(routine_.grid.cells())[1];
        const auto rows = static_cast<int>(ceil_div(height, std::ssize(slabs_)));
        for (int first = 0; first < height; first += rows) {
            draw(arguments, first, std::min(rows, height - first));
            state_.device.engine().pace(slab_cells, max_cells);
        }
    } else {
        for (const Slab& slab : slabs_) {
            dispatch(slab, arguments);
            state_.device.engine().pace(slab_cells, max_cells);
        }
    }
    compiled_.inspect(clock);
}

void SlabLauncher::warm(Arguments arguments) const {
    if (slabs_.empty()) return;
    compiled_.add_arguments({}, arguments);
    draws() ? draw(arguments, 0, 0) : dispatch({slabs_.back().first_row, 0}, std::move(arguments));
}

bool SlabLauncher::draws() const {
    return compiled_.kernel().shader().stage() == Stage::fragment;
}

void SlabLauncher::draw(Arguments arguments, int first_row, int rows) const {
    std::vector<Array> spares;
    for (Field* field : recipe_.outputs) {
        if (field->spare().packed()) {
            spares.push_back(field->spare());
        } else {
            arguments.push_back(
                {"rn_out_" + field->name() + "_words", writes(field->spare()).as_words()});
        }
    }
    if (!spares.empty()) return compiled_.kernel().draw(spares, arguments, first_row, rows);
    const auto [width, height] = packed_extent(routine_.grid.cells());
    compiled_.kernel().rasterize(width, height, arguments, first_row, rows);
}

void SlabLauncher::dispatch(const Slab& slab, Arguments arguments) const {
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
    compiled_.kernel().dispatch_linear(std::max<int64_t>(1, groups), arguments);
}

}  // namespace runnel
