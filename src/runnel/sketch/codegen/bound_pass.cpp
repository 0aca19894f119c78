#include "runnel/sketch/codegen/bound_pass.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/glsl/loop_exits.hpp"
#include "runnel/sketch/analysis/raw_code.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {
namespace {

constexpr int64_t largest_radius = 1'000'000;

void add_once(Fields& fields, Field* field) {
    if (std::ranges::count(fields, field) == 0) fields.push_back(field);
}

int radius_of(const Formula& radius, const State& state, const Origin& origin) {
    return static_cast<int>(
        evaluate_count(radius, state.params, largest_radius, origin, "the radius"));
}

/// The answer comes back as the size of a kernel's group.
bool driver_defines(Engine& engine, const std::string& macro) {
    const auto probe = [&] {
        return Shader(Stage::compute)
            .add_line("#ifdef " + macro)
            .add_line("layout(local_size_x = 2) in;")
            .add_line("#else")
            .add_line("layout(local_size_x = 1) in;")
            .add_line("#endif")
            .add_line("void main() {}");
    };
    return engine.cached_kernel("defines " + macro, probe).group_size()[0] == 2;
}

CodeRules rules_for(const std::optional<Formula>& radius, const State& state,
                    const Origin& origin) {
    CodeRules rules{
        .debug = state.debug != nullptr,
        .driver_defines = std::bind_front(driver_defines, std::ref(state.device.engine()))};
    if (radius && radius->names().empty()) rules.fixed_radius = radius_of(*radius, state, origin);
    for (const std::string& name : constant_params(state.sketch)) {
        rules.constants[name] = state.params.at(name);
    }
    return rules;
}

void bind_on_grid(const UserCode::Uses& uses, State& state, const BoundPass& routine,
                  Fields& into) {
    for (const auto& [name, line] : uses) {
        Field& field = state.field(name);
        if (field.grid() == routine.grid) {
            add_once(into, &field);
        } else if (!routine.code.own_names.contains(name)) {
            throw_input_error(
                line, "'{0}' is {1} and '{2}' runs over {3}; read it with {0}.at(...)", name,
                describe(field.grid().shape()), routine.name, describe(routine.grid.shape()));
        }
    }
}

void require_whole(const UserCode::Uses& uses, State& state) {
    for (const auto& [name, line] : uses) {
        if (!state.field(name).windowed()) continue;
        throw_input_error(line,
                          "'{}' is larger than this device's storage block of {} bytes, so it "
                          "can be read by offset alone; the fragment back end has no such limit",
                          name, state.device.engine().limits().storage_block_bytes);
    }
}

void bind_reads(BoundPass& routine, State& state) {
    const UserCode& code = routine.code;
    bind_on_grid(code.read_nearby, state, routine, routine.nearby);
    bind_on_grid(code.read_of_others, state, routine, routine.others);
    require_whole(code.read_of_others, state);
    require_whole(code.read_anywhere, state);
    for (const auto& [name, line] : code.read_anywhere) {
        Field& field = state.field(name);
        if (field.grid().cells() == 0 && routine.grid.cells() > 0) {
            throw_input_error(line, "'{}' has no cells to read", name);
        }
        routine.anywhere.push_back(&field);
    }
    routine.scope = scope_of(code, state);
}

/// A compiler error in `call` is then shown at the user's own function.
void append_call(BoundPass& routine, const std::string& function, std::string_view example,
                 const std::string& call) {
    UserCode& code = routine.code;
    if (!code.functions.contains(function)) {
        throw_input_error(routine.origin, "the code of '{}' needs a function {}", routine.name,
                          example);
    }
    SourceLine line = code.names.at(function);
    line.code = call;
    code.text.push_back(line);
}

void append_pair_calls(BoundPass& routine) {
    if (routine.grid.rank != 1) {
        throw_input_error(routine.origin, "a {} pass writes fields of one axis",
                          routine.kind == PassKind::pairs ? "pairs" : "neighbors");
    }
    const auto pair = routine.code.functions.find("pair");
    std::string type = pair == routine.code.functions.end() ? "" : pair->second;
    if (type == "float" && routine.code.in_doubles) type = "double";
    append_call(routine, "pair", "such as vec3 pair()",
                format_text("{0} rn_call_pair() {{ return {0}(pair()); }}", type));
    routine.total = cell_type_named(type);
    if (!routine.total || routine.total->is_array) {
        throw_input_error(routine.code.names.at("pair"),
                          "pair() returns a float, int, uint, double, vec2, vec3 or vec4");
    }
    append_call(routine, "update", format_text("void update({} total)", type),
                "void rn_call_update() { update(rn_load_rn_total(rn_cell)); }");
}

void require_backend(const PassSpec& pass, Backend backend) {
    if (pass.as<CodePassSpec>()->kind == PassKind::neighbors && backend == Backend::fragment) {
        throw_input_error(pass.origin,
                          "'{}' sorts particles into cells, which takes compute shaders, so the "
                          "fragment back end cannot run it; use auto",
                          pass.name);
    }
    if (!is_raw(pass.as<CodePassSpec>()->kind)) return;
    const Backend own =
        pass.as<CodePassSpec>()->kind == PassKind::compute ? Backend::compute : Backend::fragment;
    if (backend == Backend::automatic || backend == own) return;
    throw_input_error(pass.origin,
                      "'{}' is written as a {} shader, so the {} back end cannot run it; use auto",
                      pass.name, name_of(own), name_of(backend));
}

Grid grid_for(State& state, const PassSpec& pass) {
    if (!pass.writes.empty()) return state.field(pass.writes.front()).grid();
    const Grid grid =
        grid_of({.name = pass.name, .origin = pass.origin, .shape = pass.as<CodePassSpec>()->over},
                state.params);
    double cells = 1;
    for (const int64_t length : grid.size) cells *= static_cast<double>(length);
    if (cells >= INT32_MAX) throw_input_error(pass.origin, "'over' has fewer than 2^31 cells");
    return grid;
}

void bind_results(BoundPass& routine, State& state, const PassSpec& pass) {
    routine.grid = grid_for(state, pass);
    for (const std::string& name : pass.writes) {
        Field& field = state.field(name);
        if (field.grid() != routine.grid) {
            throw_input_error(pass.origin,
                              "a pass writes fields of one shape, but '{}' is {} and '{}' is {}",
                              pass.writes.front(), describe(routine.grid.shape()), name,
                              describe(field.grid().shape()));
        }
        routine.written.push_back(&field);
    }
    routine.nearby = routine.written;
    for (const std::string& name : pass.as<CodePassSpec>()->scatters)
        routine.scattered.push_back(&state.field(name));
    require_one_block(routine.scattered, routine, state);
}

void bind_positions(BoundPass& routine, State& state, const std::string& name) {
    Field& positions = state.field(name);
    if (positions.grid() != routine.grid) {
        throw_input_error(routine.origin, "'{}' holds {} positions, but '{}' runs over {}", name,
                          positions.grid().cells(), routine.name, describe(routine.grid.shape()));
    }
    add_once(routine.nearby, &positions);
}

void append_update_call(BoundPass& routine, State& state, const PassSpec& pass) {
    const std::string entry = is_raw(pass.as<CodePassSpec>()->kind) ? "main" : "update";
    if (sums_pairs(pass.as<CodePassSpec>()->kind)) {
        append_pair_calls(routine);
    } else {
        append_call(routine, entry, format_text("void {}()", entry),
                    format_text("void rn_call_update() {{ {}(); }}", entry));
    }
    UserCode& code = routine.code;
    if (!pass.writes.empty() &&
        (code.functions.at(entry) != "void" || !code.names.contains("next"))) {
        throw_input_error(code.names.at(entry),
                          "{}() returns nothing, and sets its result as next.{} = ...", entry,
                          pass.writes.front());
    }
    if (is_raw(pass.as<CodePassSpec>()->kind))
        adapt_raw_code(code, pass.as<CodePassSpec>()->kind, state.sketch, state.params);
}

/// It has fields, but no code.
BoundPass bind_op(State& state, const PassSpec& pass, uint32_t stream) {
    BoundPass routine{
        .name = pass.name, .origin = pass.origin, .grid = grid_for(state, pass), .stream = stream};
    for (const std::string& name : pass.as<OpPassSpec>()->inputs)
        add_once(routine.anywhere, &state.field(name));
    for (const std::string& name : pass.writes) routine.written.push_back(&state.field(name));
    return routine;
}

}  // namespace

void require_one_block(const Fields& fields, const BoundPass& routine, const State& state) {
    for (const Field* field : fields) {
        if (field->fits_one_block()) continue;
        throw_input_error(routine.origin,
                          "'{}' needs all of '{}' at once, which takes {}; a storage block on "
                          "this device holds {}",
                          routine.name, field->name(), describe_bytes(field->values().bytes()),
                          describe_bytes(state.device.engine().limits().storage_block_bytes));
    }
}

std::string field_to_show(const State& state, const BoundPass& routine) {
    const std::string& viewed = state.sketch.view.field;
    if (std::ranges::count(routine.nearby, viewed, &Field::name) > 0) return viewed;
    return routine.nearby.empty() ? "" : routine.nearby.front()->name();
}

Fields BoundPass::read() const {
    Fields all = nearby;
    for (Field* field : anywhere) add_once(all, field);
    for (Field* field : others) add_once(all, field);
    return all;
}

bool BoundPass::uses_arrays() const {
    return std::ranges::any_of(nearby, [](const Field* field) { return field->type().is_array; });
}

bool may_lose_loops(const State& state, const BoundPass& routine) {
    return state.device.engine().capabilities().quirks.loop_cap && routine.code.has_loops;
}

BoundPass bind_pass(State& state, const PassSpec& pass, uint32_t stream) {
    if (pass.as<OpPassSpec>() != nullptr) return bind_op(state, pass, stream);
    require_backend(pass, state.backend);
    CodeRules rules = rules_for(pass.as<CodePassSpec>()->radius, state, pass.origin);
    rules.kind = pass.as<CodePassSpec>()->kind;
    rules.writes = pass.writes;
    rules.scatters = pass.as<CodePassSpec>()->scatters;
    rules.axes =
        static_cast<int>((pass.writes.empty() ? pass.as<CodePassSpec>()->over
                                              : state.field(pass.writes.front()).spec().shape)
                             .size());
    if (pass.as<CodePassSpec>()->kind == PassKind::neighbors) {
        rules.dimensions =
            std::min(3, state.field(pass.as<NeighborsPassSpec>()->position).type().components);
    }
    const bool is_shadertoy = pass.as<CodePassSpec>()->kind == PassKind::shadertoy;
    BoundPass routine{
        pass.name, pass.origin,
        is_shadertoy
            ? prepare_shadertoy_code(pass.as<CodePassSpec>()->code, state.sketch, rules.debug)
            : prepare_user_code(pass.as<CodePassSpec>()->code, state.sketch, rules)};
    routine.kind = pass.as<CodePassSpec>()->kind;
    routine.dimensions = rules.dimensions;
    routine.radius = radius_of(pass.as<CodePassSpec>()->radius, state, pass.origin);
    routine.stream = stream;
    bind_results(routine, state, pass);
    if (may_lose_loops(state, routine)) add_loop_exits(routine.code.text);
    if (is_shadertoy) return routine;
    bind_reads(routine, state);
    if (pass.as<CodePassSpec>()->kind == PassKind::neighbors)
        bind_positions(routine, state, pass.as<NeighborsPassSpec>()->position);
    append_update_call(routine, state, pass);
    return routine;
}

BoundPass bind_metric(State& state, const MetricSpec& metric, uint32_t stream) {
    std::string expression = metric.expression;
    std::ranges::replace(expression, '\n', ' ');
    const SourceText text{
        {format_text("double rn_expression() {{ return rn_one_number({}); }}", expression),
         metric.origin, expression}};
    const CodeRules rules = rules_for(metric.radius, state, metric.origin);
    BoundPass routine{metric.name, metric.origin, prepare_user_code(text, state.sketch, rules)};
    const UserCode& code = routine.code;
    routine.radius =
        radius_of(metric.radius.value_or(code.largest_literal_offset), state, metric.origin);
    routine.stream = stream;
    const UserCode::Uses& uses = code.read_nearby.empty() ? code.read_anywhere : code.read_nearby;
    routine.grid = (uses.empty() ? state.fields.front() : state.field(uses.begin()->first)).grid();
    bind_reads(routine, state);
    return routine;
}

}  // namespace runnel
