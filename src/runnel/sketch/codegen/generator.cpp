#include "runnel/sketch/codegen/generator.hpp"

#include <algorithm>
#include <regex>
#include <span>

#include "runnel/compute/kernel_source.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/binding/merged_pass.hpp"
#include "runnel/sketch/codegen/checked_code.hpp"
#include "runnel/sketch/codegen/debug_notes.hpp"
#include "runnel/sketch/codegen/kernel_templates.hpp"
#include "runnel/sketch/codegen/pair_slots.hpp"
#include "runnel/sketch/codegen/population_slots.hpp"

namespace runnel {
namespace {

using std::to_string;

/// The ways to name a cell, by its field's axes, and the atomics of sketch/codegen/scatter.glsl.
const Lists accessor_lists{{"FORM_1", {{{"PLACE", "int x"}, {"AT", "ivec3(x, 0, 0)"}}}},
                           {"FORM_2",
                            {{{"PLACE", "int x, int y"}, {"AT", "ivec3(x, y, 0)"}},
                             {{"PLACE", "ivec2 at"}, {"AT", "ivec3(at, 0)"}}}},
                           {"FORM_3",
                            {{{"PLACE", "int x, int y, int z"}, {"AT", "ivec3(x, y, z)"}},
                             {{"PLACE", "ivec3 at"}, {"AT", "at"}}}},
                           {"ATOMIC",
                            {{{"HOW", "add"}, {"BUILTIN", "atomicAdd"}, {"RESULT", "a + b"}},
                             {{"HOW", "min"}, {"BUILTIN", "atomicMin"}, {"RESULT", "min(a, b)"}},
                             {{"HOW", "max"}, {"BUILTIN", "atomicMax"}, {"RESULT", "max(a, b)"}}}}};

std::vector<Slots> widened_arrays(const BoundPass& pass) {
    std::set<int> sizes;
    for (const FieldLayout& field : pass.fields()) {
        if (pass.code.in_doubles && field.type.is_array) sizes.insert(field.type.components);
    }
    std::vector<Slots> list;
    list.reserve(sizes.size());
    for (const int size : sizes) list.push_back({{"ITEMS", to_string(size)}});
    return list;
}

void add_arithmetic(Shader& shader, const BoundPass& pass) {
    MathNeeds needs = pass.code.math;
    needs.exact_doubles = pass.code.builds_doubles();
    shader.add(support_code(needs));
    shader.add(
        fill_template("sketch/codegen/wide_arrays.glsl", {}, {{"WIDENED", widened_arrays(pass)}}));
}

/// The passes whose code the kernel has, for `#each PART`.
void add_parts(const BoundPass& pass, const FieldSlots& fields, Lists& lists) {
    const bool is_merged = !pass.parts.empty();
    for (const BoundPass& part : is_merged ? std::span(pass.parts) : std::span(&pass, 1)) {
        const size_t index = lists["PART"].size();
        const std::string number = to_string(index);
        lists["PART"].push_back({{"NUMBER", number},
                                 {"RENAMED", is_merged ? prefix_of_part(index) + "_" : ""},
                                 {"RADIUS", to_string(part.radius)},
                                 {"STRAYS", flag(may_stray(part))},
                                 {"STREAM", to_string(part.stream << visit_bits)}});
        FieldLayouts kept = part.written;
        std::erase_if(kept, [&](const FieldLayout& field) {
            return find_named(part.nearby, field.name) == nullptr;
        });
        lists["NEARBY_" + number] = fields.as_inputs(part.nearby);
        lists["KEPT_" + number] = fields.as_outputs(kept);
        lists["WRITTEN_" + number] = fields.as_outputs(part.written);
    }
}

Lists lists_for(const BoundPass& pass, const KernelPlan& kernel, const FieldSlots& fields) {
    Lists lists = pass.scope.lists;
    lists.insert(accessor_lists.begin(), accessor_lists.end());
    add_parts(pass, fields, lists);
    FieldLayouts edged = kernel.inputs;
    add_fields(edged, pass.nearby);
    add_fields(edged, pass.others);
    for (const FieldLayout& field : edged) {
        lists["CONSTANT_" + field.name] = constant_edges(field);
        lists["EDGES_" + field.name] = edge_rules(field);
    }
    FieldLayouts reached = pass.read();
    add_fields(reached, pass.scattered);
    FieldLayouts targets;
    FieldLayouts stored;
    for (const FieldLayout& field : kernel.stored()) {
        (kernel.draws_into(field) ? targets : stored).push_back(field);
    }
    lists.insert({{"EDGED", fields.as_inputs(edged)},
                  {"READ", fields.as_inputs(kernel.inputs)},
                  {"NEARBY", fields.as_inputs(pass.nearby)},
                  {"VIEWED", {}},
                  {"ANYWHERE", fields.as_inputs(pass.anywhere)},
                  {"OTHER", fields.as_inputs(pass.others)},
                  {"REACHED", fields.as_inputs(reached)},
                  {"WRITTEN", fields.as_outputs(pass.written)},
                  {"SCATTERED", fields.as_outputs(pass.scattered)},
                  {"OUTPUT", fields.as_outputs(stored)},
                  {"TARGET", fields.as_outputs(targets)}});
    for (size_t index = 0; index < pass.scattered.size(); ++index)
        lists["SCATTERED"][index]["SCATTER"] = to_string(index);
    int location = 0;
    for (size_t index = 0; index < targets.size(); ++index) {
        lists["TARGET"][index]["LOCATION"] = to_string(location);
        location += targets[index].type.words();
    }
    return lists;
}

/// Whether to have NVIDIA's compiler inline every call and unroll every counted loop. Left to
/// itself, it stops at a size that ordinary stencils reach.
Slots pragma_slots(const BoundPass& pass, const KernelPlan& kernel) {
    const auto* fused = std::get_if<FusedForm>(&kernel.form);
    const int copies = std::holds_alternative<WideForm>(kernel.form) ? 2 : kernel.slots();
    const bool inlines = pass.is_inlined(copies);
    // An open loop may turn out to have a large constant count. Arrays gain too much to heed that.
    const bool unrolls = pass.is_unrolled(copies) ||
                         (inlines && pass.code.size.loop_passes > 0 && pass.uses_arrays());
    return {{"INLINES", flag(fused != nullptr || pass.uses_arrays() || inlines)},
            {"UNROLLS", flag(unrolls || (fused != nullptr && fused->rolls_rounds))}};
}

Slots slots_for(const BoundPass& pass, const KernelPlan& kernel) {
    Slots slots = pragma_slots(pass, kernel);
    const auto* fused = std::get_if<FusedForm>(&kernel.form);
    const Grid& grid = pass.grid;
    constexpr std::array offsets{"rn_x", "rn_x, rn_y", "rn_x, rn_y, rn_z"};
    slots.insert({{"GRID", glsl_extent(grid)},
                  {"RANK", to_string(grid.rank)},
                  {"LONGGRID", flag(grid.cells() > int64_t{1} << 32)},
                  {"ROWCELLCOUNT", to_string(grid.row_cells())},
                  {"ASKS", flag(pass.reads_remote_cells())},
                  {"INDEX", index_type(grid)},
                  {"OFFSETS", offsets.at(grid.rank - 1)},
                  {"RADIUS", to_string(pass.radius)},
                  {"FAR", flag(pass.radius > grid.shortest())},
                  {"SLOTS", to_string(kernel.slots())},
                  {"SLABS", flag(kernel.writes_slabs())},
                  {"FUSED", flag(fused != nullptr)},
                  {"HURRIES", flag(false)},
                  {"FAULTS", flag(fused == nullptr || fused->may_fault)},
                  {"HALVES", flag(std::ranges::any_of(pass.fields(), &FieldLayout::half))},
                  {"PACKSTONEAREST", flag(pass.packs_halves_to_nearest)},
                  {"PACKED", flag(pass.packed)},
                  {"ALIGNED", flag(grid.cells() > 0 && grid.size[0] % 4 == 0)},
                  {"WATCHLOOPS", flag(pass.may_lose_loops)},
                  {"RANDOM", flag(pass.scope.draws_random_numbers)},
                  {"NUMBERS", flag(pass.scope.reads_numbers)},
                  {"MEMBERS", flag(pass.scope.members > 1)},
                  {"VARYINGSEED", flag(pass.scope.seed_slot.has_value())},
                  {"SEED", glsl_lookup("uvec2", pass.scope.seed_slot.value_or(0))},
                  {"DEBUG", flag(pass.debug)},
                  {"SCALAR", pass.code.in_doubles ? "double" : "float"},
                  {"PREFIX", pass.code.in_doubles ? "d" : ""},
                  {"UPDATES", flag(pass.kind.has_value())},
                  {"WRITES", flag(!pass.written.empty())},
                  {"SHADERTOY", flag(pass.kind == PassKind::shadertoy)},
                  {"RAW", flag(pass.is_raw())},
                  {"TARGETSHIFT", to_string(row_shift(grid))}});
    return slots;
}

}  // namespace

Shader generate_shader(const BoundPass& pass, const KernelPlan& kernel) {
    return generate_checked_shader(pass, kernel, Checks::none).shader;
}

CheckedShader generate_checked_shader(const BoundPass& pass, const KernelPlan& kernel,
                                      Checks checks) {
    const FieldSlots fields(pass, kernel);
    const KernelTemplate body = template_of(pass, kernel, fields);
    // A form's own slots and lists take the place of the general ones.
    Slots slots = body.slots;
    slots.merge(slots_for(pass, kernel));
    slots["CHECKS"] = flag(checks == Checks::accesses);
    slots["TRACES"] = flag(checks == Checks::origins);
    Lists lists = body.lists;
    lists.merge(lists_for(pass, kernel, fields));
    add_pair_slots(pass, kernel, slots, lists);
    add_population_slots(pass, kernel, fields, slots, lists);
    Shader shader(kernel.frame || kernel.draws_slabs() ? Stage::fragment : Stage::compute);
    const auto* fused = std::get_if<FusedForm>(&kernel.form);
    if (fused != nullptr && fused->shuffles) shader.require_shuffles();
    const auto add = [&](const std::string& path) {
        shader.add(fill_template(path, slots, lists));
    };
    add("sketch/codegen/place.glsl");
    add("sketch/codegen/faults.glsl");
    if (pass.scope.draws_random_numbers) add("sketch/codegen/random.glsl");
    if (pass.debug) {
        const auto* raw = std::get_if<RawForm>(&kernel.form);
        slots["ANYBITS"] =
            flag(pass.kind == PassKind::shadertoy && raw != nullptr && !raw->is_image);
        add_debug_lists(slots, lists);
        add("sketch/codegen/debug.glsl");
    }
    add("sketch/codegen/fields.glsl");
    if (pass.uses_arrays()) add("sketch/codegen/array_fields.glsl");
    add("sketch/codegen/anywhere.glsl");
    add("sketch/codegen/scatter.glsl");
    if (!pass.population.empty()) add("sketch/codegen/population.glsl");
    if (pass.total) add("sketch/codegen/pairs.glsl");
    add(body.path);
    if (pass.kind != PassKind::shadertoy) add_arithmetic(shader, pass);
    if (!pass.turnovers.empty()) add("sketch/codegen/turnover.glsl");
    size_t engine_lines = shader.lines().size();
    add(pass.kind == PassKind::shadertoy ? "sketch/codegen/shadertoy.glsl"
                                         : "sketch/codegen/scope.glsl");
    for (const SourceLine& line : pass.code.text) {
        const bool is_extension = trim(line.code).starts_with("#extension");
        is_extension ? shader.add_extension(line) : shader.add({line});
        if (is_extension) ++engine_lines;
    }
    if (checks == Checks::none) return {std::move(shader)};
    CheckedCode code(shader, engine_lines);
    return checks == Checks::accesses
               ? check_accesses(code, slots, std::move(lists))
               : trace_origins(code, slots, std::move(lists), names_of(pass.fields()));
}

std::vector<GeneratedShader> generate_all_shaders(const PlanInputs& inputs, const StepPlan& plan) {
    std::vector<GeneratedShader> shaders;
    const auto add = [&](const BoundPass& pass, const KernelPlan& kernel) {
        const Shader shader = with_driver_macros(
            generate_checked_shader(pass, kernel, pass.debug ? Checks::accesses : Checks::none)
                .shader,
            inputs.device);
        shaders.push_back(
            {pass.name, with_emulated_doubles(shader, inputs.device).value_or(shader).text()});
    };
    const auto add_pass = [&](const PassPlan& pass) {
        if (pass.sums) add(pass.bound, pass.sums->kernel);
        for (const KernelPlan& kernel : pass.kernels) add(pass.bound, kernel);
    };
    for (const PhasePlan* phase : {&plan.init, &plan.step, &plan.measure}) {
        std::ranges::for_each(phase->passes, add_pass);
        for (const FusedGroup& group : phase->groups) {
            for (const FusedKernel& kernel : group.kernels) add(group.bound, kernel.plan);
        }
    }
    for (const MetricPlan& metric : plan.metrics) add(metric.bound, metric.kernel);
    if (inputs.sketch.brush) add_pass(plan_brush(inputs));
    return shaders;
}

std::string in_users_words(std::string message, const Sketch& sketch, const BoundPass& pass) {
    for (const FieldSpec& field : sketch.fields) {
        for (const char* member :
             {"at", "sample", "size", "given", "set", "add", "min", "max", "compare_swap"}) {
            message = replace_all(message, format_text("rn_{}_{}", member, field.name),
                                  format_text("{}.{}", field.name, member));
        }
    }
    // These names are those of functions that exist to catch a mistake.
    const bool reads_complex = std::ranges::any_of(
        pass.fields(), [](const FieldLayout& field) { return is_complex(field.type.dtype); });
    const std::map<std::string, std::string> hints{
        {"rn_one_number",
         reads_complex ? "a metric needs one real number from each cell. Of a complex number, take "
                         "real(...), imag(...) or abs(...)"
                       : "a metric needs one number from each cell. For a vector's components, "
                         "give the metric a "
                         "type, as in type = \"vec3\"; or take length(...), or one component"},
        {"rn_whole_numbers",
         "a field's offsets are whole numbers, one for each axis; int(...) makes one, and "
         "sample(...) interpolates"},
        {"rn_offset_vector",
         "a field takes an offset for each of its axes, or one ivec that has them all"}};
    for (const auto& [generated, hint] : hints) {
        const std::string label = ": error: ";
        for (size_t at = 0; (at = message.find(label, at)) != std::string::npos; ++at) {
            const size_t end = message.find('\n', at);
            if (message.find(generated, at) < end) message.replace(at, end - at, label + hint);
        }
    }
    const std::map<std::string, std::string> names{{"rn_put", "printf"}, {"rn_holds", "assert"},
                                                   {"rn_main", "main"},  {"rn_own_", ""},
                                                   {"_rn2_", "__"},      {"rn_exact_", ""}};
    for (const auto& [generated, written] : names)
        message = replace_all(message, generated, written);
    // What is left are helpers such as rn_near_u and rn_pow, whose last word is the user's.
    static const std::regex helper(R"(\brn_(?:p\d+_)?(?:near_|item_|fresh_|call_)?)");
    message = std::regex_replace(replace_all(message, "rn_Next", "next"), helper, "");
    // Mesa names the overload that is missing, and NVIDIA the cast that it tried.
    const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
    if (pass.kind == PassKind::shadertoy &&
        (says("sampler2D, vec3") || (says(R"(from "vec3" to "vec2")") && says("iChannel")))) {
        message +=
            "\nThis channel has two axes. Cube maps and volumes are bound in an export or a "
            "shader folder";
    }
    return message;
}

}  // namespace runnel
