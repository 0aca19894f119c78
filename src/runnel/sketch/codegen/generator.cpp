#include "runnel/sketch/codegen/generator.hpp"

#include <algorithm>
#include <bit>

#include "runnel/core/text.hpp"
#include "runnel/sketch/codegen/debug_notes.hpp"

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

std::string edge_kinds(const Field& field, int side) {
    const auto kind = [&](int axis) {
        return static_cast<int>(field.spec().edges[axis][side].kind);
    };
    return format_text("{}, {}, {}", kind(0), kind(1), kind(2));
}

/// x comes last, so that it wins at a corner.
std::vector<Slots> constant_edges(const Field& field) {
    std::vector<Slots> edges;
    for (int axis = 2; axis >= 0; --axis) {
        for (const int side : {0, 1}) {
            if (field.spec().edges[axis][side].kind != Edge::Kind::constant) continue;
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
Slots precision_slots(const Field& field, bool in_doubles) {
    const CellType& type = field.type();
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

std::vector<Slots> widened_arrays(const BoundPass& routine) {
    std::set<int> sizes;
    for (const Field* field : routine.nearby) {
        if (routine.code.in_doubles && field->type().is_array)
            sizes.insert(field->type().components);
    }
    std::vector<Slots> list;
    list.reserve(sizes.size());
    for (const int size : sizes) list.push_back({{"ITEMS", to_string(size)}});
    return list;
}

void add_arithmetic(Shader& shader, const BoundPass& routine) {
    MathNeeds needs = routine.code.math;
    needs.exact_doubles = routine.code.builds_doubles();
    shader.add(support_code(needs));
    shader.add(fill_template("sketch/codegen/wide_arrays.glsl", {},
                             {{"WIDENED", widened_arrays(routine)}}));
}

Slots field_slots(const State& state, const Field& field, bool quads) {
    const std::vector<FieldSpec>& specs = state.sketch.fields;
    const auto number = std::ranges::find(specs, field.name(), &FieldSpec::name) - specs.begin();
    const auto unstated = [&](int axis) { return flag(!field.spec().edges[axis][0].stated); };
    const int words = field.type().words();
    const auto wraps = [&](int axis) {
        return field.spec().edges[axis][0].kind == Edge::Kind::wrap;
    };
    const bool is_array = field.type().is_array;
    const int item_words = is_array ? 1 : words;
    const int element_words = quads ? 4 : words == 3 ? 1 : item_words;
    return {{"NAME", field.name()},
            {"NUMBER", to_string(number)},
            {"COMPONENTS", to_string(field.type().components)},
            {"PADDING", padding_to_four(is_array ? 1 : field.type().components)},
            {"ARRAY", flag(is_array)},
            {"ITEM", is_array ? "float" : field.type().glsl},
            {"TEXTURE", flag(field.values().packed())},
            {"UNSTATED", format_text("{}, {}, {}", unstated(0), unstated(1), unstated(2))},
            {"TYPE", field.type().glsl},
            {"STORED", field.type().dtype == DType::float64 ? "uvec2" : field.type().glsl},
            {"DOUBLE", flag(field.type().dtype == DType::float64)},
            {"TRIPLE", triple_type(field.type().dtype)},
            {"REAL", flag(!is_integer(field.type().dtype))},
            {"WORDS", to_string(words)},
            {"SWIZZLE", std::string("xyzw", item_words)},
            {"ELEMENT", element_words == 1 ? "uint" : format_text("uvec{}", element_words)},
            {"QUADS", flag(quads)},
            {"WINDOWED", flag(field.windowed())},
            {"SHIFT", to_string(row_shift(field.grid()))},
            {"AXES", to_string(field.grid().rank)},
            {"CORNERS", to_string(1 << field.grid().rank)},
            {"EXTENT", glsl_extent(field.grid())},
            {"LOW", edge_kinds(field, 0)},
            {"HIGH", edge_kinds(field, 1)},
            {"WRAPSX", flag(wraps(0))},
            {"WRAPSY", flag(wraps(1))},
            {"WRAPSROWS", flag(wraps(field.grid().rank - 1))},
            {"CONSTANTY", flag(std::ranges::count(field.spec().edges[1], Edge::Kind::constant,
                                                  &Edge::kind) > 0)}};
}

Lists lists_for(const State& state, const BoundPass& routine, const KernelTemplate& recipe) {
    Lists lists = recipe.lists;
    lists.insert(routine.scope.lists.begin(), routine.scope.lists.end());
    lists.insert(accessor_lists.begin(), accessor_lists.end());
    const auto add = [&](const std::string& name, const Fields& fields) {
        std::vector<Slots>& list = lists[name];
        for (const Field* field : fields) {
            const bool quads = recipe.moves_quads && routine.grid.size[0] % 4 == 0 &&
                               std::ranges::count(routine.anywhere, field) == 0;
            list.push_back(field_slots(state, *field, quads));
            list.back().merge(precision_slots(*field, routine.code.in_doubles));
            if (name == "SCATTERED") list.back()["SCATTER"] = to_string(list.size() - 1);
            lists["CONSTANT_" + field->name()] = constant_edges(*field);
        }
    };
    add("READ", inputs_of(routine, recipe));
    add("NEARBY", routine.nearby);
    add("ANYWHERE", routine.anywhere);
    add("OTHER", routine.others);
    add("WRITTEN", routine.written);
    add("SCATTERED", routine.scattered);
    Fields reached = routine.read();
    for (Field* field : routine.scattered) {
        if (std::ranges::count(reached, field) == 0) reached.push_back(field);
    }
    add("REACHED", reached);
    Fields targets;
    Fields stored;
    for (Field* field : recipe.outputs) {
        (recipe.draws_outputs && field->values().packed() ? targets : stored).push_back(field);
    }
    add("OUTPUT", stored);
    add("TARGET", targets);
    int location = 0;
    for (size_t index = 0; index < targets.size(); ++index) {
        lists["TARGET"][index]["LOCATION"] = to_string(location);
        location += targets[index]->type().words();
    }
    return lists;
}

Slots slots_for(const State& state, const BoundPass& routine, const KernelTemplate& recipe) {
    const Grid& grid = routine.grid;
    constexpr std::array offsets{"rn_x", "rn_x, rn_y", "rn_x, rn_y, rn_z"};
    const int64_t shortest = *std::min_element(grid.size.begin(), grid.size.begin() + grid.rank);
    Slots slots = recipe.slots;
    slots.insert({{"GRID", glsl_extent(grid)},
                  {"RANK", to_string(grid.rank)},
                  {"INDEX", index_type(grid)},
                  {"OFFSETS", offsets.at(grid.rank - 1)},
                  {"RADIUS", to_string(routine.radius)},
                  {"FAR", routine.radius > shortest ? "true" : "false"},
                  {"PACKED", flag(state.packed)},
                  {"ALIGNED", flag(grid.cells() > 0 && grid.size[0] % 4 == 0)},
                  {"WATCHLOOPS", flag(may_lose_loops(state, routine))},
                  {"RANDOM", flag(routine.scope.draws_random_numbers)},
                  {"DEBUG", flag(state.debug != nullptr)},
                  {"SCALAR", routine.code.in_doubles ? "double" : "float"},
                  {"PREFIX", routine.code.in_doubles ? "d" : ""},
                  {"UPDATES", flag(routine.kind.has_value())},
                  {"WRITES", flag(!routine.written.empty())},
                  {"SHADERTOY", flag(routine.kind == PassKind::shadertoy)},
                  {"RAW", flag(routine.kind && is_raw(*routine.kind))},
                  {"NEIGHBORS", flag(routine.kind == PassKind::neighbors)},
                  {"DIMENSIONS", to_string(routine.dimensions)},
                  {"TARGETSHIFT", to_string(row_shift(grid))},
                  {"PAIRS", flag(routine.total.has_value())},
                  {"TOTAL", routine.total ? routine.total->glsl : ""},
                  {"NOOTHERS", flag(routine.others.empty())}});
    return slots;
}

}  // namespace

Fields inputs_of(const BoundPass& routine, const KernelTemplate& recipe) {
    Fields inputs = routine.read();
    if (recipe.total != nullptr) inputs.push_back(recipe.total);
    return inputs;
}

Shader generate_shader(const State& state, const BoundPass& routine, const KernelTemplate& recipe) {
    Slots slots = slots_for(state, routine, recipe);
    Lists lists = lists_for(state, routine, recipe);
    Shader shader(recipe.body.ends_with(".frag") ? Stage::fragment : Stage::compute);
    if (recipe.shuffles) shader.require_shuffles();
    const auto add = [&](const std::string& path) {
        shader.add(fill_template(path, slots, lists));
    };
    add("sketch/codegen/place.glsl");
    add("sketch/codegen/faults.glsl");
    if (routine.scope.draws_random_numbers) add("sketch/codegen/random.glsl");
    if (state.debug) {
        add_debug_lists(slots, lists);
        add("sketch/codegen/debug.glsl");
    }
    add("sketch/codegen/fields.glsl");
    if (routine.uses_arrays()) add("sketch/codegen/array_fields.glsl");
    add("sketch/codegen/anywhere.glsl");
    add("sketch/codegen/scatter.glsl");
    if (routine.total) add("sketch/codegen/pairs.glsl");
    add(recipe.body);
    if (routine.kind != PassKind::shadertoy) add_arithmetic(shader, routine);
    add(routine.kind == PassKind::shadertoy ? "sketch/codegen/shadertoy.glsl"
                                            : "sketch/codegen/scope.glsl");
    for (const SourceLine& line : routine.code.text) {
        trim(line.code).starts_with("#extension") ? shader.add_extension(line) : shader.add({line});
    }
    return shader;
}

}  // namespace runnel
