#include "runnel/sketch/codegen/generator.hpp"

#include <algorithm>
#include <bit>

#include "runnel/compute/device_limits.hpp"
#include "runnel/compute/kernel_source.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/codegen/debug_notes.hpp"
#include "runnel/sketch/codegen/kernel_templates.hpp"

namespace runnel {
namespace {

using std::to_string;

int row_shift(const Grid& grid) {
    return std::countr_zero(static_cast<unsigned>(packed_extent(grid.cells())[0]));
}

std::string triple_type(DType dtype) {
    switch (dtype) {
        case DType::float64: return "dvec3";
        case DType::int32: return "ivec3";
        case DType::uint32: return "uvec3";
        default: return "vec3";
    }
}

std::string edge_kinds(const FieldLayout& field, int side) {
    const auto kind = [&](int axis) { return static_cast<int>(field.edges[axis][side].kind); };
    return format_text("{}, {}, {}", kind(0), kind(1), kind(2));
}

/// The sides with a constant boundary. x comes last, so that it wins at a corner.
std::vector<Slots> constant_edges(const FieldLayout& field) {
    std::vector<Slots> edges;
    for (int axis = 2; axis >= 0; --axis) {
        for (const int side : {0, 1}) {
            if (field.edges[axis][side].kind != Edge::Kind::constant) continue;
            edges.push_back({{"AXIS", {"xyz"[axis]}}, {"HIGHSIDE", side == 1 ? "true" : "false"}});
        }
    }
    return edges;
}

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

/// The field's type as the code computes with it, and the functions that convert to it and back.
Slots precision_slots(const FieldLayout& field, bool in_doubles) {
    const CellType& type = field.type;
    const bool widens = in_doubles && type.dtype == DType::float32;
    const std::string wide =
        type.glsl.starts_with("vec") ? "d" + type.glsl : replace_all(type.glsl, "float", "double");
    return {{"COMPUTED", widens ? wide : type.glsl},
            {"WIDEN", widens && type.is_array ? "rn_widen" : ""},
            {"NARROW", !widens         ? ""
                       : type.is_array ? "rn_narrow"
                                       : type.glsl},
            {"WEIGHTS", triple_type(widens ? DType::float64 : type.dtype)}};
}

std::vector<Slots> widened_arrays(const BoundPass& pass) {
    std::set<int> sizes;
    for (const FieldLayout& field : pass.nearby) {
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

Slots field_slots(const FieldLayout& field, bool quads) {
    const auto unstated = [&](int axis) { return flag(!field.edges[axis][0].stated); };
    const int words = field.type.words();
    const bool is_array = field.type.is_array;
    const int item_words = is_array ? 1 : words;
    const int element_words = quads ? 4 : words == 3 ? 1 : item_words;
    return {{"NAME", field.name},
            {"NUMBER", to_string(field.number)},
            {"COMPONENTS", to_string(field.type.components)},
            {"PADDING", padding_to_four(is_array ? 1 : field.type.components)},
            {"ARRAY", flag(is_array)},
            {"ITEM", is_array ? "float" : field.type.glsl},
            {"TEXTURE", flag(field.packed)},
            {"UNSTATED", format_text("{}, {}, {}", unstated(0), unstated(1), unstated(2))},
            {"TYPE", field.type.glsl},
            {"STORED",
             field.type.dtype == DType::float64 ? format_text("uvec{}", words) : field.type.glsl},
            {"DOUBLE", flag(field.type.dtype == DType::float64)},
            {"TRIPLE", triple_type(field.type.dtype)},
            {"REAL", flag(!is_integer(field.type.dtype))},
            {"WORDS", to_string(words)},
            {"SWIZZLE", std::string("xyzw", item_words)},
            {"ELEMENT", element_words == 1 ? "uint" : format_text("uvec{}", element_words)},
            {"QUADS", flag(quads)},
            {"WINDOWED", flag(field.windowed())},
            {"SHIFT", to_string(row_shift(field.grid))},
            {"AXES", to_string(field.grid.rank)},
            {"CORNERS", to_string(1 << field.grid.rank)},
            {"EXTENT", glsl_extent(field.grid)},
            {"LOW", edge_kinds(field, 0)},
            {"HIGH", edge_kinds(field, 1)},
            {"WRAPSX", flag(field.wraps(0))},
            {"WRAPSY", flag(field.wraps(1))},
            {"WRAPSROWS", flag(field.wraps(field.grid.rank - 1))},
            {"CONSTANTY",
             flag(std::ranges::count(field.edges[1], Edge::Kind::constant, &Edge::kind) > 0)}};
}

Lists lists_for(const BoundPass& pass, const KernelPlan& kernel, Lists lists) {
    lists.insert(pass.scope.lists.begin(), pass.scope.lists.end());
    lists.insert(accessor_lists.begin(), accessor_lists.end());
    const auto add = [&](const std::string& name, const FieldLayouts& fields) {
        std::vector<Slots>& list = lists[name];
        for (const FieldLayout& field : fields) {
            // A fused kernel moves four cells at a time where the rows allow it.
            const bool quads = std::holds_alternative<FusedForm>(kernel.form) &&
                               pass.grid.size[0] % 4 == 0 &&
                               find_named(pass.anywhere, field.name) == nullptr;
            list.push_back(field_slots(field, quads));
            list.back().merge(precision_slots(field, pass.code.in_doubles));
            if (name == "SCATTERED") list.back()["SCATTER"] = to_string(list.size() - 1);
            lists["CONSTANT_" + field.name] = constant_edges(field);
        }
    };
    add("READ", kernel.inputs);
    add("NEARBY", pass.nearby);
    add("ANYWHERE", pass.anywhere);
    add("OTHER", pass.others);
    add("WRITTEN", pass.written);
    add("SCATTERED", pass.scattered);
    FieldLayouts reached = pass.read();
    for (const FieldLayout& field : pass.scattered) {
        if (find_named(reached, field.name) == nullptr) reached.push_back(field);
    }
    add("REACHED", reached);
    FieldLayouts targets;
    FieldLayouts stored;
    for (const FieldLayout& field : kernel.outputs) {
        (kernel.draws_into(field) ? targets : stored).push_back(field);
    }
    add("OUTPUT", stored);
    add("TARGET", targets);
    int location = 0;
    for (size_t index = 0; index < targets.size(); ++index) {
        lists["TARGET"][index]["LOCATION"] = to_string(location);
        location += targets[index].type.words();
    }
    return lists;
}

Slots slots_for(const BoundPass& pass, Slots slots) {
    const Grid& grid = pass.grid;
    constexpr std::array offsets{"rn_x", "rn_x, rn_y", "rn_x, rn_y, rn_z"};
    const int64_t shortest = *std::min_element(grid.size.begin(), grid.size.begin() + grid.rank);
    slots.insert({{"GRID", glsl_extent(grid)},
                  {"RANK", to_string(grid.rank)},
                  {"INDEX", index_type(grid)},
                  {"OFFSETS", offsets.at(grid.rank - 1)},
                  {"RADIUS", to_string(pass.radius)},
                  {"FAR", pass.radius > shortest ? "true" : "false"},
                  {"PACKED", flag(pass.packed)},
                  {"ALIGNED", flag(grid.cells() > 0 && grid.size[0] % 4 == 0)},
                  {"WATCHLOOPS", flag(pass.may_lose_loops)},
                  {"RANDOM", flag(pass.scope.draws_random_numbers)},
                  {"DEBUG", flag(pass.debug)},
                  {"SCALAR", pass.code.in_doubles ? "double" : "float"},
                  {"PREFIX", pass.code.in_doubles ? "d" : ""},
                  {"UPDATES", flag(pass.kind.has_value())},
                  {"WRITES", flag(!pass.written.empty())},
                  {"SHADERTOY", flag(pass.kind == PassKind::shadertoy)},
                  {"RAW", flag(pass.is_raw())},
                  {"NEIGHBORS", flag(pass.kind == PassKind::neighbors)},
                  {"DIMENSIONS", to_string(pass.dimensions)},
                  {"TARGETSHIFT", to_string(row_shift(grid))},
                  {"PAIRS", flag(pass.total.has_value())},
                  {"TOTAL", pass.total ? pass.total->glsl : ""},
                  {"NOOTHERS", flag(pass.others.empty())}});
    return slots;
}

}  // namespace

Shader generate_shader(const BoundPass& pass, const KernelPlan& kernel) {
    const KernelTemplate body = template_of(pass, kernel);
    Slots slots = slots_for(pass, body.slots);
    Lists lists = lists_for(pass, kernel, body.lists);
    Shader shader(kernel.frame ? Stage::fragment : Stage::compute);
    const auto* fused = std::get_if<FusedForm>(&kernel.form);
    if (fused != nullptr && fused->shuffles) shader.require_shuffles();
    const auto add = [&](const std::string& path) {
        shader.add(fill_template(path, slots, lists));
    };
    add("sketch/codegen/place.glsl");
    add("sketch/codegen/faults.glsl");
    if (pass.scope.draws_random_numbers) add("sketch/codegen/random.glsl");
    if (pass.debug) {
        add_debug_lists(slots, lists);
        add("sketch/codegen/debug.glsl");
    }
    add("sketch/codegen/fields.glsl");
    if (pass.uses_arrays()) add("sketch/codegen/array_fields.glsl");
    add("sketch/codegen/anywhere.glsl");
    add("sketch/codegen/scatter.glsl");
    if (pass.total) add("sketch/codegen/pairs.glsl");
    add(body.path);
    if (pass.kind != PassKind::shadertoy) add_arithmetic(shader, pass);
    add(pass.kind == PassKind::shadertoy ? "sketch/codegen/shadertoy.glsl"
                                         : "sketch/codegen/scope.glsl");
    for (const SourceLine& line : pass.code.text) {
        trim(line.code).starts_with("#extension") ? shader.add_extension(line) : shader.add({line});
    }
    return shader;
}

std::vector<GeneratedShader> generate_all_shaders(const PlanInputs& inputs, const StepPlan& plan) {
    std::vector<GeneratedShader> shaders;
    const auto add = [&](const BoundPass& pass, const KernelPlan& kernel) {
        shaders.push_back(
            {pass.name, with_driver_macros(generate_shader(pass, kernel), inputs.device).text()});
    };
    const auto add_pass = [&](const PassPlan& pass) {
        if (pass.sums) add(pass.bound, pass.sums->kernel);
        for (const KernelPlan& kernel : pass.kernels) add(pass.bound, kernel);
        for (const KernelPlan& kernel : pass.fused) add(pass.bound, kernel);
    };
    for (const PhasePlan* phase : {&plan.init, &plan.step, &plan.measure})
        std::ranges::for_each(phase->passes, add_pass);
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
    const std::map<std::string, std::string> names{{"rn_put", "printf"},
                                                   {"rn_holds", "assert"},
                                                   {"rn_main", "main"},
                                                   {"rn_own_", ""},
                                                   {"rn_exact_", ""}};
    for (const auto& [generated, written] : names)
        message = replace_all(message, generated, written);
    // Mesa names the overload that is missing, and NVIDIA the cast that it tried.
    const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
    if (pass.kind == PassKind::shadertoy &&
        (says("sampler2D, vec3") || (says(R"(from "vec3" to "vec2")") && says("iChannel")))) {
        message += "\nThis channel has two axes: cube maps and volumes are unsupported";
    }
    return message;
}

}  // namespace runnel
