#include "runnel/sketch/passes/brush.hpp"

#include "runnel/core/format.hpp"

namespace runnel {
namespace {

std::string default_update(State& state, const PassSpec& pass) {
    std::string code = "void update() {";
    for (const std::string& name : pass.writes) {
        code += format_text(" next.{} = {}(brush.erases ? 0.0 : brush.value);", name,
                            state.field(name).type().glsl);
    }
    return code + " }";
}

/// Where the cell or particle that is being worked on lies.
std::string point_of(State& state, const PassSpec& pass) {
    const Field& viewed = state.field(state.sketch.view.field);
    if (!state.sketch.view.particles || viewed.grid() != state.field(pass.writes.front()).grid()) {
        return "vec3(rn_cell)";
    }
    return viewed.name() + (viewed.type().components > 2 ? ".xyz" : ".xy, 0.0");
}

BoundPass bind_brush(State& state, PassSpec pass) {
    SourceText& code = std::get<CodePassSpec>(pass.body).code;
    if (code.empty()) code = {{default_update(state, pass), pass.origin}};
    code.push_back(
        {format_text("void rn_find_point() {{ rn_point = vec3({}); }}", point_of(state, pass)),
         pass.origin});
    BoundPass routine =
        bind_pass(state, pass, stream_of(Phase::metrics, streams_per_phase - 1, pass.origin));
    const SourceText engine = engine_text("sketch/passes/brush.glsl");
    routine.code.text.insert(routine.code.text.begin(), engine.begin(), engine.end());
    return routine;
}

}  // namespace

Brush::Brush(State& state, const BrushSpec& spec)
    : state_(state),
      routine_(bind_brush(state, spec.pass)),
      kernels_(state, routine_, "rn_paint_cell", routine_.written) {}

void Brush::paint(const Stroke& stroke) {
    Arguments arguments = routine_.scope.arguments(state_);
    arguments.insert(arguments.end(), {{"rn_stroke_from", stroke.from},
                                       {"rn_stroke_to", stroke.to},
                                       {"rn_stroke_radius", stroke.radius},
                                       {"rn_stroke_through", stroke.through},
                                       {"rn_stroke_value", stroke.value},
                                       {"rn_stroke_erases", stroke.erases}});
    constexpr int64_t visits = int64_t{1} << visit_bits;
    kernels_.run({state_.step, strokes_++ % visits, visits}, arguments);
}

}  // namespace runnel
