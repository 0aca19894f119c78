#include "runnel/sketch/generator.hpp"

#include <algorithm>
#include <bit>

namespace runnel {
namespace {

using std::to_string;

int row_shift(const Field& field) {
    const Array& values = field.values();
    return values.packed() ? std::countr_zero(static_cast<unsigned>(values.texture().width())) : 0;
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

Slots field_slots(const Field& field, bool quads) {
    const int words = field.type().words();
    const auto wraps = [&](int axis) {
        return field.spec().edges[axis][0].kind == Edge::Kind::wrap;
    };
    const int element_words = quads ? 4 : words == 3 ? 1 : words;
    return {{"NAME", field.name()},
            {"TYPE", field.type().glsl},
            {"STORED", field.type().dtype == DType::float64 ? "uvec2" : field.type().glsl},
            {"DOUBLE", flag(field.type().dtype == DType::float64)},
            {"TRIPLE", triple_type(field.type().dtype)},
            {"REAL", flag(!is_integer(field.type().dtype))},
            {"WORDS", to_string(words)},
            {"SWIZZLE", std::string("xyzw", words)},
            {"ELEMENT", element_words == 1 ? "uint" : format_text("uvec{}", element_words)},
            {"QUADS", flag(quads)},
            {"WINDOWED", flag(field.windowed())},
            {"SHIFT", to_string(row_shift(field))},
            {"AXES", to_string(field.grid().rank)},
            {"CORNERS", to_string(1 << field.grid().rank)},
            {"EXTENT", glsl_extent(field.grid())},
            {"LOW", edge_kinds(field, 0)},
            {"HIGH", edge_kinds(field, 1)},
            {"WRAPSX", flag(wraps(0))},
            {"WRAPSY", flag(wraps(1))}};
}

Lists lists_for(const Routine& routine, const Recipe& recipe) {
    Lists lists = recipe.lists;
    lists.insert(routine.scope.lists.begin(), routine.scope.lists.end());
    const auto add = [&](const std::string& name, const Fields& fields) {
        std::vector<Slots>& list = lists[name];
        for (const Field* field : fields) {
            const bool quads = recipe.moves_quads && routine.grid.size[0] % 4 == 0 &&
                               std::ranges::count(routine.anywhere, field) == 0;
            list.push_back(field_slots(*field, quads));
            lists["CONSTANT_" + field->name()] = constant_edges(*field);
        }
    };
    add("READ", inputs_of(routine, recipe));
    add("NEARBY", routine.nearby);
    add("ANYWHERE", routine.anywhere);
    add("OTHER", routine.others);
    add("WRITTEN", routine.written);
    add("OUTPUT", recipe.outputs);
    int location = 0;
    for (size_t index = 0; index < recipe.outputs.size(); ++index) {
        lists["OUTPUT"][index]["LOCATION"] = to_string(location);
        location += recipe.outputs[index]->type().words();
    }
    return lists;
}

Slots slots_for(const State& state, const Routine& routine, const Recipe& recipe) {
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
                  {"WRITES", flag(!routine.written.empty())},
                  {"PAIRS", flag(routine.total.has_value())},
                  {"TOTAL", routine.total ? routine.total->glsl : ""},
                  {"NOOTHERS", flag(routine.others.empty())}});
    if (!recipe.outputs.empty()) slots["TARGETSHIFT"] = to_string(row_shift(*recipe.outputs[0]));
    return slots;
}

}  // namespace

Fields inputs_of(const Routine& routine, const Recipe& recipe) {
    Fields inputs = routine.read();
    if (recipe.total != nullptr) inputs.push_back(recipe.total);
    return inputs;
}

Shader generate_shader(const State& state, const Routine& routine, const Recipe& recipe) {
    const Slots slots = slots_for(state, routine, recipe);
    const Lists lists = lists_for(routine, recipe);
    Shader shader(recipe.body.ends_with(".frag") ? Stage::fragment : Stage::compute);
    for (const std::string& extension : recipe.extensions) shader.require_extension(extension);
    const auto add = [&](const std::string& path) {
        shader.add(fill_template(path, slots, lists));
    };
    add("sketch/place.glsl");
    add("sketch/faults.glsl");
    if (routine.scope.draws_random_numbers) add("sketch/random.glsl");
    add("sketch/fields.glsl");
    add("sketch/anywhere.glsl");
    if (routine.total) add("sketch/pairs.glsl");
    add(recipe.body);
    add("sketch/scope.glsl");
    return shader.add(routine.code.text);
}

}  // namespace runnel
