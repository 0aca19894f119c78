#include "runnel/sketch/passes/brush.hpp"

namespace runnel {

void Brush::paint(const Stroke& stroke) {
    Arguments arguments = scope_arguments(state_, plan_.bound.scope);
    arguments.insert(arguments.end(), {{"rn_stroke_from", stroke.from},
                                       {"rn_stroke_to", stroke.to},
                                       {"rn_stroke_radius", stroke.radius},
                                       {"rn_stroke_through", stroke.through},
                                       {"rn_stroke_value", stroke.value},
                                       {"rn_stroke_erases", stroke.erases}});
    constexpr int64_t visits = int64_t{1} << visit_bits;
    state_.abandon_drafts();
    update_.run({state_.step, strokes_++ % visits, visits}, arguments);
}

}  // namespace runnel
