#include "runnel/sketch/routine.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"
#include "runnel/sketch/loop_exits.hpp"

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

CodeRules rules_for(const Formula& radius, const State& state, const Origin& origin) {
    CodeRules rules;
    if (radius.names().empty()) rules.fixed_radius = radius_of(radius, state, origin);
    return rules;
}

void bind_on_grid(const UserCode::Uses& uses, State& state, const Routine& routine, Fields& into) {
    for (const auto& [name, line] : uses) {
        Field& field = state.field(name);
        if (field.grid() == routine.grid) {
            add_once(into, &field);
        } else if (!routine.code.own_names.contains(name)) {
            throw InputError(error_at(
                line, format_text("'{0}' is {1} and '{2}' runs over {3}; read it with {0}.at(...)",
                                  name, describe(field.grid().shape()), routine.name,
                                  describe(routine.grid.shape()))));
        }
    }
}

void require_whole(const UserCode::Uses& uses, State& state) {
    for (const auto& [name, line] : uses) {
        if (!state.field(name).windowed()) continue;
        throw InputError(error_at(
            line,
            format_text("'{}' is larger than this device's storage block of {} bytes, so it "
                        "can be read by offset alone; the fragment back end has no such limit",
                        name, state.device.limits().storage_block_bytes)));
    }
}

void bind_reads(Routine& routine, State& state) {
    const UserCode& code = routine.code;
    bind_on_grid(code.read_nearby, state, routine, routine.nearby);
    bind_on_grid(code.read_of_others, state, routine, routine.others);
    require_whole(code.read_of_others, state);
    require_whole(code.read_anywhere, state);
    for (const auto& [name, line] : code.read_anywhere) {
        Field& field = state.field(name);
        if (field.grid().cells() == 0 && routine.grid.cells() > 0) {
            throw InputError(error_at(line, format_text("'{}' has no cells to read", name)));
        }
        routine.anywhere.push_back(&field);
    }
    routine.scope = scope_of(code, state);
    if (may_lose_loops(state, routine)) add_loop_exits(routine.code.text);
}

/// A compiler error in `call` is then shown at the user's own function.
void append_call(Routine& routine, const std::string& function, std::string_view example,
                 const std::string& call) {
    UserCode& code = routine.code;
    if (!code.functions.contains(function)) {
        refuse_at(routine.origin,
                  format_text("the code of '{}' needs a function {}", routine.name, example));
    }
    SourceLine line = code.names.at(function);
    line.code = call;
    code.text.push_back(line);
}

void append_pair_calls(Routine& routine) {
    if (routine.grid.rank != 1) refuse_at(routine.origin, "a pairs pass writes fields of one axis");
    const auto pair = routine.code.functions.find("pair");
    const std::string type = pair == routine.code.functions.end() ? "" : pair->second;
    append_call(routine, "pair", "such as vec3 pair()",
                type + " rn_call_pair() { return pair(); }");
    routine.total = cell_type_named(type);
    if (!routine.total) {
        throw InputError(error_at(routine.code.names.at("pair"),
                                  "pair() returns a float, int, uint, double, vec2, vec3 or vec4"));
    }
    append_call(routine, "update", format_text("void update({} total)", type),
                "void rn_call_update() { update(rn_load_rn_total(rn_cell)); }");
}

}  // namespace

Fields Routine::read() const {
    Fields all = nearby;
    for (Field* field : anywhere) add_once(all, field);
    for (Field* field : others) add_once(all, field);
    return all;
}

bool may_lose_loops(const State& state, const Routine& routine) {
    return state.device.capabilities().quirks.loop_cap && routine.code.has_loops;
}

Routine bind_pass(State& state, const PassSpec& pass, uint32_t stream) {
    CodeRules rules = rules_for(pass.radius, state, pass.origin);
    rules.writes = pass.writes;
    rules.is_pairs = pass.kind == PassKind::pairs;
    Routine routine{pass.name, pass.origin, prepare_user_code(pass.code, state.sketch, rules)};
    routine.radius = radius_of(pass.radius, state, pass.origin);
    routine.stream = stream;
    routine.grid = state.field(pass.writes.front()).grid();
    for (const std::string& name : pass.writes) {
        Field& field = state.field(name);
        if (field.grid() != routine.grid) {
            refuse_at(
                pass.origin,
                format_text("a pass writes fields of one shape, but '{}' is {} and '{}' is {}",
                            pass.writes.front(), describe(routine.grid.shape()), name,
                            describe(field.grid().shape())));
        }
        routine.written.push_back(&field);
    }
    routine.nearby = routine.written;
    bind_reads(routine, state);
    if (rules.is_pairs) {
        append_pair_calls(routine);
    } else {
        append_call(routine, "update", "void update()", "void rn_call_update() { update(); }");
    }
    const UserCode& code = routine.code;
    if (code.functions.at("update") != "void" || !code.names.contains("next")) {
        throw InputError(
            error_at(code.names.at("update"),
                     format_text("update() returns nothing, and sets its result as next.{} = ...",
                                 pass.writes.front())));
    }
    return routine;
}

Routine bind_metric(State& state, const MetricSpec& metric, uint32_t stream) {
    std::string expression = metric.expression;
    std::ranges::replace(expression, '\n', ' ');
    const SourceText text{
        {format_text("double rn_expression() {{ return rn_one_number({}); }}", expression),
         metric.origin, expression}};
    const CodeRules rules =
        metric.radius ? rules_for(*metric.radius, state, metric.origin) : CodeRules{};
    Routine routine{metric.name, metric.origin, prepare_user_code(text, state.sketch, rules)};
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
