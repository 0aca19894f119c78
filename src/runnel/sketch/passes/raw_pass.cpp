#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/sketch/codegen/per_cell_launcher.hpp"
#include "runnel/sketch/passes/pass.hpp"
#include "runnel/sketch/passes/shadertoy_inputs.hpp"

namespace runnel {
namespace {

using Triple = std::array<int64_t, 3>;

void require_fit(const State& state, const BoundPass& routine) {
    const gl::Limits& limits = state.device.engine().limits();
    const Grid& grid = routine.grid;
    if (routine.kind != PassKind::compute &&
        (grid.rank > 2 || std::ranges::max(grid.size) > limits.texture_size)) {
        throw_input_error(routine.origin,
                          "a fragment pass runs over 1 or 2 axes of at most {} cells, not {}",
                          limits.texture_size, describe(grid.shape()));
    }
    const Fields inputs = routine.read();
    require_one_block(routine.written, routine, state);
    Fields in_buffers = inputs;
    std::erase_if(in_buffers, [](const Field* field) { return field->values().packed(); });
    require_one_block(in_buffers, routine, state);
    const int64_t bindings =
        std::ssize(in_buffers) + std::ssize(routine.written) + std::ssize(routine.scattered);
    if (bindings > free_storage_blocks(limits, 0) || std::ssize(inputs) > limits.samplers) {
        throw_input_error(routine.origin,
                          "'{}' reads {} fields and changes {}, and this device can bind {} in "
                          "all; join scalar fields into a vec4, or split the pass",
                          routine.name, inputs.size(),
                          routine.written.size() + routine.scattered.size(),
                          free_storage_blocks(limits, 0));
    }
}

/// A shader of the user's own, with a thread or a fragment for each cell.
class RawPass : public Pass {
public:
    RawPass(State& state, BoundPass routine, const PassSpec& spec)
        : state_(state),
          routine_(std::move(routine)),
          shadertoy_(routine_.kind == PassKind::shadertoy
                         ? std::make_unique<ShadertoyInputs>(state, routine_, spec)
                         : nullptr),
          recipe_{.body = routine_.kind == PassKind::compute ? "sketch/passes/raw.comp"
                                                             : "sketch/passes/raw.frag",
                  .slots = shadertoy_ ? shadertoy_->slots() : Slots{},
                  .outputs = routine_.written},
          compiled_(state, routine_, recipe_) {
        if (routine_.kind == PassKind::compute) group_size_ = compiled_.kernel().group_size();
    }

    void run(Clock clock, int64_t runs) override {
        for (; runs > 0 && routine_.grid.cells() > 0; --runs, clock.advance(1)) {
            const Arguments arguments = open_drafts(clock);
            group_size_ ? dispatch(arguments, *group_size_) : draw(arguments);
            compiled_.inspect(clock);
            state_.commit(routine_.written);
            state_.commit(routine_.scattered);
        }
    }

    // A launch on no cells is not possible here: the user's code decides what a thread does.
    void prepare(int64_t /*runs*/) override {}
    std::string form() const override { return "raw"; }

private:
    Arguments open_drafts(const Clock& clock) {
        Arguments arguments =
            shadertoy_ ? shadertoy_->arguments(clock.step) : routine_.scope.arguments(state_);
        for (Field* field : routine_.scattered) field->fill_draft();
        for (Field* field : routine_.written) {
            if (routine_.code.names.contains("discard")) field->fill_draft();
            arguments.push_back(
                {"rn_out_" + field->name() + "_words", writes(field->draft()).as_words()});
        }
        compiled_.add_arguments(clock, arguments);
        return arguments;
    }

    void draw(const Arguments& arguments) const {
        const auto width = static_cast<int>(routine_.grid.size[0]);
        const auto height = static_cast<int>(routine_.grid.size[1]);
        const auto rows = static_cast<int>(
            std::min<int64_t>(cells_per_launch(routine_, recipe_) / width, height));
        for (int first = 0; first < height; first += rows) {
            compiled_.kernel().rasterize(width, height, arguments, first,
                                         std::min(rows, height - first));
            state_.device.engine().pace(int64_t{rows} * width, cells_per_launch(routine_, recipe_));
        }
    }

    void dispatch(const Arguments& shared, const std::array<int, 3>& size) const {
        Triple groups{};
        // The groups of one dispatch, and how many dispatches there are, along each axis.
        Triple piece{};
        Triple pieces{};
        int64_t budget = cells_per_launch(routine_, recipe_) / size[0] / size[1] / size[2];
        for (size_t axis = 0; axis < 3; ++axis) {
            groups[axis] = ceil_div(routine_.grid.size[axis], size[axis]);
            piece[axis] = std::min({groups[axis], state_.device.engine().limits().groups, budget});
            pieces[axis] = ceil_div(groups[axis], piece[axis]);
            budget /= piece[axis];
        }
        const int64_t launches = pieces[0] * pieces[1] * pieces[2];
        for (int64_t launch = 0; launch < launches; ++launch) {
            Triple first_group{};
            Triple first_thread{};
            Triple count{};
            for (int64_t axis = 0, rest = launch; axis < 3; rest /= pieces[axis++]) {
                first_group[axis] = rest % pieces[axis] * piece[axis];
                first_thread[axis] = first_group[axis] * size[axis];
                count[axis] = std::min(piece[axis], groups[axis] - first_group[axis]);
            }
            Arguments arguments = shared;
            arguments.insert(arguments.end(), {{"rn_first_group", first_group},
                                               {"rn_first_thread", first_thread},
                                               {"rn_group_count", groups}});
            compiled_.kernel().dispatch(count, arguments);
            state_.device.engine().pace(routine_.grid.cells() / launches,
                                        cells_per_launch(routine_, recipe_));
        }
    }

    State& state_;
    BoundPass routine_;
    std::unique_ptr<ShadertoyInputs> shadertoy_;
    KernelTemplate recipe_;
    CompiledPass compiled_;
    /// Nothing for a fragment shader.
    std::optional<std::array<int, 3>> group_size_;
};

}  // namespace

std::unique_ptr<Pass> make_raw_pass(State& state, BoundPass routine, const PassSpec& spec) {
    require_fit(state, routine);
    return std::make_unique<RawPass>(state, std::move(routine), spec);
}

}  // namespace runnel
