#include "runnel/sketch/binding/bound_pass.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/rewrites/known_counters.hpp"
#include "runnel/glsl/rewrites/loop_exits.hpp"
#include "runnel/sketch/analysis/raw_code.hpp"
#include "runnel/sketch/binding/pair_binding.hpp"
#include "runnel/sketch/binding/population_binding.hpp"
#include "runnel/sketch/binding/row_order.hpp"

namespace runnel {
namespace {

constexpr int64_t max_radius = 1'000'000;

int radius_of(const Formula& radius, const PlanInputs& inputs, const Origin& origin) {
    return static_cast<int>(
        evaluate_count(radius, inputs.params, max_radius, origin, "the radius"));
}

CodeRules rules_for(const std::optional<Formula>& radius, const PlanInputs& inputs,
                    const Origin& origin) {
    CodeRules rules{.debug = inputs.debug, .driver_defines = inputs.driver_defines};
    if (radius && radius->names().empty()) rules.fixed_radius = radius_of(*radius, inputs, origin);
    for (const std::string& name : constant_params(inputs.sketch)) {
        rules.constants[name] = inputs.params.at(name);
    }
    return rules;
}

void bind_on_grid(const UserCode::Uses& uses, const PlanInputs& inputs, const BoundPass& pass,
                  FieldLayouts& into) {
    for (const auto& [name, line] : uses) {
        const FieldLayout field = inputs.field(name);
        if (field.grid == pass.grid) {
            add_fields(into, {field});
        } else if (!pass.code.own_names.contains(name)) {
            throw_input_error(
                line, "'{0}' is {1} and '{2}' runs over {3}; read it with {0}.at(...)", name,
                describe(field.grid.shape()), pass.name, describe(pass.grid.shape()));
        }
    }
}

void require_whole(const UserCode::Uses& uses, const PlanInputs& inputs) {
    for (const auto& [name, line] : uses) {
        const FieldLayout field = inputs.field(name);
        if (field.packed || field.fits_one_block) continue;
        throw_input_error(line,
                          "'{}' is larger than this device's storage block of {} bytes, so it "
                          "can be read by offset alone; the fragment back end has no such limit",
                          name, inputs.device.limits.storage_block_bytes);
    }
}

/// Marks the split fields that the code reads at any cell, and finds what the others' halos need.
void bind_to_slabs(BoundPass& pass, const Sketch& sketch, const ParamValues& params) {
    for (FieldLayout& field : pass.anywhere) field.is_remote = field.partition.is_partial;
    for (FieldLayout& field : pass.nearby) {
        field.is_remote =
            field.partition.is_partial && find_named(pass.anywhere, field.name) != nullptr;
        if (!field.partition.is_partial) continue;
        pass.items_in_other_rows[field.name] =
            items_read_in_other_rows(pass.code, sketch.fields[field.number], sketch, params);
    }
}

void bind_reads(BoundPass& pass, const PlanInputs& inputs) {
    const UserCode& code = pass.code;
    bind_on_grid(code.read_nearby, inputs, pass, pass.nearby);
    if (!pass.position.empty()) add_fields(pass.nearby, {inputs.field(pass.position)});
    bind_others(pass, inputs);
    require_whole(code.read_of_others, inputs);
    for (const auto& [name, line] : code.read_anywhere) {
        const FieldLayout& field = pass.anywhere.emplace_back(inputs.field(name));
        // A few cells of a slab of any size can come through the table of remote cells.
        if (!field.partition.is_partial || field.grid == pass.grid)
            require_whole({{name, line}}, inputs);
        if (field.grid.cells() == 0 && pass.grid.cells() > 0)
            throw_input_error(line, "'{}' has no cells to read", name);
    }
    bind_to_slabs(pass, inputs.sketch, inputs.params);
    pass.scope = scope_of(code, inputs);
}

void append_update_call(BoundPass& pass, const PlanInputs& inputs, const CodeRules& rules) {
    const PassKind kind = rules.kind.value();
    const std::string entry = is_raw(kind) ? "main" : "update";
    if (sums_pairs(kind)) {
        append_pair_calls(pass, rules.constants);
    } else {
        append_call(pass, require_function(pass, entry, format_text("void {}()", entry)),
                    format_text("void rn_call_update() {{ {}(); }}", entry));
    }
    UserCode& code = pass.code;
    if (!pass.written.empty() && code.functions.at(entry) == "void" &&
        !code.names.contains("next")) {
        throw_input_error(
            code.names.at(entry),
            "{}() sets nothing, so the pass would have no effect; set its result as next.{} = ...",
            entry, pass.written.front().name);
    }
    if (!pass.written.empty() && code.functions.at(entry) != "void") {
        throw_input_error(code.names.at(entry),
                          "{}() returns nothing, and sets its result as next.{} = ...", entry,
                          pass.written.front().name);
    }
    if (is_raw(kind)) adapt_raw_code(code, kind, inputs.sketch, inputs.params);
}

void require_backend(const PassSpec& spec, PassKind kind, Backend backend) {
    if (kind == PassKind::neighbors && backend == Backend::fragment) {
        throw_input_error(spec.origin,
                          "'{}' sorts particles into cells, which takes compute shaders, so the "
                          "fragment back end cannot run it; use auto",
                          spec.name);
    }
    const Backend own = kind == PassKind::compute ? Backend::compute : Backend::fragment;
    if (!is_raw(kind) || backend == Backend::automatic || backend == own) return;
    throw_input_error(spec.origin,
                      "'{}' is written as a {} shader, so the {} back end cannot run it; use auto",
                      spec.name, name_of(own), name_of(backend));
}

Grid grid_over(const PassSpec& spec, const std::vector<Formula>& over, const ParamValues& params) {
    const Grid grid = grid_of({.name = spec.name, .origin = spec.origin, .shape = over}, params);
    double cells = 1;
    for (const int64_t length : grid.size) cells *= static_cast<double>(length);
    if (cells >= INT32_MAX) throw_input_error(spec.origin, "'over' has fewer than 2^31 cells");
    return grid;
}

void bind_results(BoundPass& pass, const PlanInputs& inputs, const CodePassSpec& body) {
    for (const FieldLayout& field : pass.written) {
        if (field.grid == pass.grid) continue;
        throw_input_error(pass.origin,
                          "a pass writes fields of one shape, but '{}' is {} and '{}' is {}",
                          pass.written.front().name, describe(pass.grid.shape()), field.name,
                          describe(field.grid.shape()));
    }
    pass.nearby = pass.written;
    for (const std::string& name : body.scatters) pass.scattered.push_back(inputs.field(name));
    require_one_block(pass.scattered, pass, inputs.device.limits);
}

/// Strict mode does this too, so that tests reach it without NVIDIA's driver.
void help_to_fold(BoundPass& pass, const PlanInputs& inputs, const ParamValues& constants) {
    // Choosing a counter is slow in a loop that stays rolled, as it may in a kernel with two
    // copies.
    const bool has_quirk = inputs.device.quirks.precise_stops_folding || inputs.device.strict;
    if (!has_quirk || !pass.is_unrolled(2) || !pass.code.has_computed_indices) return;
    std::map<std::string, int64_t> whole;
    for (const auto& [name, value] : constants) {
        if (require_named(inputs.sketch.params, name, "param").type == OptionType::integer)
            whole[name] = static_cast<int64_t>(value);
    }
    spell_out_counters(pass.code.text, whole);
}

void bind_code(BoundPass& pass, const PlanInputs& inputs, const PassSpec& spec,
               const CodePassSpec& body) {
    require_backend(spec, body.kind, inputs.backend);
    if (spec.writes.empty()) pass.grid = grid_over(spec, body.over, inputs.params);
    pass.partition = inputs.split.of(pass.grid);
    if (sums_pairs(body.kind)) bind_partners(pass, inputs, spec);
    CodeRules rules = rules_for(body.radius, inputs, spec.origin);
    pass.kind = rules.kind = body.kind;
    rules.writes = spec.writes;
    rules.scatters = body.scatters;
    rules.spawns = body.spawns;
    rules.kills = body.kills;
    rules.axes = pass.grid.rank;
    rules.dimensions = pass.dimensions;
    rules.has_double_offsets = pass.has_double_offsets;
    // Shadertoy code sees only its channels and uniforms, and its loader has already appended the
    // call.
    const bool has_sketch_scope = body.kind != PassKind::shadertoy;
    pass.code = has_sketch_scope ? prepare_user_code(body.code, inputs.sketch, rules)
                                 : prepare_shadertoy_code(body.code, inputs.sketch, inputs.debug);
    pass.radius = radius_of(body.radius, inputs, spec.origin);
    bind_results(pass, inputs, body);
    pass.may_lose_loops = inputs.device.quirks.loop_cap && pass.code.has_loops;
    pass.emulates_doubles = inputs.device.quirks.emulated_doubles &&
                            (pass.code.uses_doubles || pass.has_double_offsets);
    help_to_fold(pass, inputs, rules.constants);
    pass.packs_halves_to_nearest = inputs.device.features.packs_halves_to_nearest;
    if (pass.may_lose_loops) add_loop_exits(pass.code.text);
    if (!has_sketch_scope) {
        pass.scope = shadertoy_scope_of(pass.code, inputs);
        return;
    }
    bind_reads(pass, inputs);
    if (pass.reads_remote_cells()) add_exits_for_misses(pass.code.text);
    bind_populations(pass, inputs, spec);
    append_update_call(pass, inputs, rules);
    bind_row_order(pass, inputs);
}

/// Prefers the viewed field.
std::string field_to_show(const BoundPass& pass, const ViewSpec& view) {
    if (find_named(pass.nearby, view.field) != nullptr) return view.field;
    return pass.nearby.empty() ? "" : pass.nearby.front().name;
}

}  // namespace

bool BoundPass::is_inlined(int copies) const {
    constexpr int max_inlined_weight = 30000;
    return (kind == PassKind::stencil || kind == PassKind::map) && !debug &&
           code.size.weight * copies <= max_inlined_weight;
}

bool BoundPass::is_unrolled(int copies) const {
    // A thousand unrolled reads take NVIDIA's compiler over 20 seconds.
    constexpr int max_unrolled_reads = 512;
    const CodeSize& size = code.size;
    return is_inlined(copies) && size.loop_passes > 0 && !size.has_open_loops &&
           size.reads * copies <= max_unrolled_reads;
}

FieldLayouts BoundPass::read() const {
    FieldLayouts all = nearby;
    add_fields(all, anywhere);
    add_fields(all, others);
    return all;
}

FieldLayouts BoundPass::fields() const {
    FieldLayouts all = written;
    add_fields(all, read());
    return all;
}

bool BoundPass::reads_remote_cells() const {
    return std::ranges::any_of(anywhere,
                               [](const FieldLayout& field) { return field.partition.is_split(); });
}

bool BoundPass::uses_arrays() const {
    return std::ranges::any_of(fields(),
                               [](const FieldLayout& field) { return field.type.is_array; });
}

void require_one_block(const FieldLayouts& fields, const BoundPass& pass,
                       const gl::Limits& limits) {
    for (const FieldLayout& field : fields) {
        if (field.fits_one_block) continue;
        throw_input_error(pass.origin,
                          "'{}' needs all of '{}' at once, which takes {}; a storage block on "
                          "this device holds {}",
                          pass.name, field.name, describe_bytes(field.bytes()),
                          describe_bytes(limits.storage_block_bytes));
    }
}

const SourceLine& require_function(const BoundPass& pass, const std::string& function,
                                   std::string_view example) {
    if (!pass.code.functions.contains(function))
        throw_input_error(pass.origin, "the code of '{}' needs a function {}", pass.name, example);
    return pass.code.names.at(function);
}

void append_call(BoundPass& pass, const SourceLine& line, std::string call) {
    pass.code.text.emplace_back(line).code = std::move(call);
}

std::vector<std::string> scatter_kinds(const BoundPass& pass, const std::string& field) {
    const std::vector<Token> tokens = tokenize(pass.code.text);
    std::vector<std::string> kinds{"set", "add", "min", "max", "compare_swap"};
    std::erase_if(kinds, [&](const std::string& kind) {
        return std::ranges::count(tokens, format_text("rn_{}_{}", kind, field), &Token::text) == 0;
    });
    return kinds;
}

BoundPass bind_pass(const PlanInputs& inputs, const PassSpec& spec, uint32_t stream) {
    BoundPass pass{.name = spec.name,
                   .origin = spec.origin,
                   .stream = stream,
                   .packed = inputs.packed,
                   .debug = inputs.debug};
    for (const std::string& name : spec.writes) pass.written.push_back(inputs.field(name));
    if (!pass.written.empty()) pass.grid = pass.written.front().grid;
    pass.partition = inputs.split.of(pass.grid);
    if (const auto* body = spec.as<CodePassSpec>()) bind_code(pass, inputs, spec, *body);
    if (const auto* body = spec.as<OpPassSpec>()) {
        for (const std::string& name : body->inputs)
            add_fields(pass.anywhere, {inputs.field(name)});
    }
    pass.shown_field = field_to_show(pass, inputs.sketch.view);
    return pass;
}

BoundPass bind_metric(const PlanInputs& inputs, const MetricSpec& metric, uint32_t stream) {
    std::string expression = metric.expression;
    std::ranges::replace(expression, '\n', ' ');
    const SourceText text{
        {format_text("double rn_expression() {{ return rn_one_number({}); }}", expression),
         metric.origin, expression}};
    BoundPass pass{.name = metric.name,
                   .origin = metric.origin,
                   .stream = stream,
                   .packed = inputs.packed,
                   .debug = inputs.debug};
    pass.code =
        prepare_user_code(text, inputs.sketch, rules_for(metric.radius, inputs, metric.origin));
    const UserCode& code = pass.code;
    pass.radius =
        radius_of(metric.radius.value_or(code.largest_literal_offset), inputs, metric.origin);
    const UserCode::Uses& uses = code.read_nearby.empty() ? code.read_anywhere : code.read_nearby;
    const std::string& over =
        uses.empty() ? inputs.sketch.fields.front().name : uses.begin()->first;
    pass.grid = inputs.field(over).grid;
    pass.partition = inputs.split.of(pass.grid);
    pass.may_lose_loops = inputs.device.quirks.loop_cap && code.has_loops;
    pass.emulates_doubles = inputs.device.quirks.emulated_doubles;
    bind_reads(pass, inputs);
    bind_to_population(pass, inputs, over);
    bind_row_order(pass, inputs);
    pass.shown_field = field_to_show(pass, inputs.sketch.view);
    return pass;
}

}  // namespace runnel
