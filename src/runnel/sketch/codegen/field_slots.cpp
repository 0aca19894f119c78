#include "runnel/sketch/codegen/field_slots.hpp"

#include <algorithm>
#include <bit>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/named.hpp"
#include "runnel/glsl/glsl_type.hpp"

namespace runnel {
namespace {

using std::to_string;

std::string vector_of(DType dtype, int components) {
    GlslType type = builtin_type(info_of(dtype).glsl).value();
    type.rows = components;
    return type.name();
}

std::string edge_kinds(const FieldLayout& field, int side) {
    const auto kind = [&](int axis) { return static_cast<int>(field.edges[axis][side].kind); };
    return format_text("{}, {}, {}", kind(0), kind(1), kind(2));
}

/// An item is one number of an array, and otherwise the whole cell.
int words_of_item(const FieldLayout& field) {
    return field.type.words() / (field.type.is_array ? field.type.components : 1);
}

int64_t bytes_of_item(const FieldLayout& field) {
    return int64_t{words_of_item(field)} * (field.half ? 2 : 4);
}

/// The field's type as the code computes with it, and the functions that convert to it and back.
Slots precision_slots(const FieldLayout& field, bool in_doubles) {
    const CellType type = as_real_parts(field.type);
    const bool widens = in_doubles && type.dtype == DType::float32;
    return {{"COMPUTED", widens ? in_double_precision(type).glsl : type.glsl},
            {"WIDEN", widens && type.is_array ? "rn_widen" : ""},
            {"NARROW", !widens         ? ""
                       : type.is_array ? "rn_narrow"
                                       : type.glsl},
            {"WEIGHTS", vector_of(widens ? DType::float64 : type.dtype, 3)}};
}

/// How an item looks as words, and in the arrays of a kernel, where doubles are held as words.
Slots word_slots(const FieldLayout& field, const std::string& item) {
    const int words = words_of_item(field);
    const bool is_long = words > 4;
    const bool is_double = field.type.has_doubles();
    const std::string held = is_long ? format_text("rn_Held{}", words) : words_type(words);
    const std::string stored = is_double ? held : item;
    return {{"ITEMWORDS", to_string(words)},
            {"LONG", flag(is_long)},
            {"SWIZZLE", std::string("xyzw", std::min(words, 4))},
            {"WORDLIST", is_long ? "uint[8]" : "uvec4"},
            {"NOWORDS", is_long ? "uint[8](0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u)" : "uvec4(0)"},
            {"STORED", stored},
            {"STOREDZERO", is_long ? format_text("rn_hold({}(0))", item) : stored + "(0)"},
            {"HOLD", is_double ? "rn_hold" : ""},
            {"RELEASE", is_double ? "rn_release" : ""}};
}

Slots type_slots(const FieldLayout& field) {
    const CellType type = as_real_parts(field.type);
    const std::string scalar(info_of(type.dtype).glsl);
    const std::string item = type.is_array ? scalar : type.glsl;
    Slots slots{{"TYPE", type.glsl},
                {"COMPONENT", scalar},
                {"NOIMAGINARY", is_complex(field.type.dtype) ? ", 0" : ""},
                {"COMPONENTS", to_string(type.components)},
                {"PADDING", padding_to_four(type.is_array ? 1 : type.components)},
                {"WORDS", to_string(type.words())},
                {"ARRAY", flag(type.is_array)},
                {"ITEM", item},
                {"ITEMOF", type.is_array ? "RN_ITEM_OF_ARRAY" : "RN_WHOLE_CELL"},
                {"ITEMS", to_string(type.is_array ? type.components : 1)},
                {"DOUBLE", flag(type.has_doubles())},
                {"HALF", flag(field.half)},
                {"ROUNDED", field.half ? "rn_rounded" : ""},
                {"TRIPLE", vector_of(type.dtype, 3)},
                {"FOUR", vector_of(type.dtype, 4)},
                {"REAL", flag(!is_integer(type.dtype))}};
    slots.merge(word_slots(field, item));
    return slots;
}

/// What sketch/codegen/double_atomics.glsl needs to know of the code's scatters into the field.
Slots scatter_slots(const FieldLayout& field, const BoundPass& pass) {
    const MathNeeds& needs = pass.code.math;
    return {{"COMPARED", flag(needs.compared_fields.contains(field.name))},
            {"RESULTUSED", flag(needs.fields_with_used_results.contains(field.name))}};
}

Slots grid_slots(const FieldLayout& field) {
    const Grid& grid = field.grid;
    const auto edges_from = [&](int first) {
        return field.edge_slot
                   ? glsl_lookup(vector_of(field.type.dtype, 3), *field.edge_slot + first)
                   : "";
    };
    const auto unstated = [&](int axis) { return flag(!field.edges[axis][0].stated); };
    return {{"SHIFT", to_string(row_shift(grid))},
            {"AXES", to_string(grid.rank)},
            {"CORNERS", to_string(1 << grid.rank)},
            {"PARTIAL", flag(field.partition.is_partial)},
            {"REMOTE", flag(field.is_remote)},
            {"FIRSTROW", to_string(field.bound_rows().first)},
            {"BOUNDROWS", to_string(field.bound_rows().count)},
            {"EXTENT", glsl_extent(grid)},
            {"EVENLINES", flag(grid.rank > 1 && grid.size[0] % 2 == 0)},
            {"ODDROWS", flag(grid.row_cells() * field.type.components % 2 != 0)},
            {"UNSTATED", format_text("{}, {}, {}", unstated(0), unstated(1), unstated(2))},
            {"LOW", edge_kinds(field, 0)},
            {"HIGH", edge_kinds(field, 1)},
            {"WRAPSX", flag(field.wraps(0))},
            {"WRAPSY", flag(field.wraps(1))},
            {"WRAPSROWS", flag(field.wraps(grid.rank - 1))},
            {"CONSTANTEDGE", flag(field.has_constant_edge())},
            {"VARYINGEDGES", flag(field.edge_slot.has_value())},
            {"BELOW", edges_from(0)},
            {"ABOVE", edges_from(3)},
            {"MEMBERWORDS", to_string(field.members > 1 ? field.bytes() / 4 : 0)},
            {"CONSTANTY",
             flag(std::ranges::count(field.edges[1], Edge::Kind::constant, &Edge::kind) > 0)}};
}

}  // namespace

bool FieldSlots::fills_words(const FieldLayout& field) const {
    const int slots = kernel_.slots();
    return slots > 1 && pass_.grid.size[0] % slots == 0 && !field.packed;
}

Slots FieldSlots::describe(const FieldLayout& field, bool in_vectors, bool is_aliased) const {
    // The buffer's elements are the largest vectors that a thread's words divide into.
    const int64_t words = in_vectors   ? bytes_of_item(field) * kernel_.slots() / 4
                          : field.half ? 1
                                       : words_of_item(field);
    const int part_words = words % 4 == 0 ? 4 : words % 2 == 0 ? 2 : 1;
    Slots slots{{"NAME", field.name},
                {"NUMBER", to_string(field.number)},
                {"TEXTURE", flag(field.packed)},
                {"WINDOWED", flag(field.windowed())},
                // Any of these would let a compiler move a load past the store that overwrites it.
                {"RESTRICT", is_aliased ? "" : "restrict"},
                {"READONLY", is_aliased ? "" : "restrict readonly"},
                {"WRITEONLY", is_aliased ? "" : "restrict writeonly"},
                {"VECTOR", flag(in_vectors)},
                {"ELEMENT", words_type(part_words)},
                {"PARTS", to_string(words / part_words)},
                {"PARTWORDS", to_string(part_words)},
                {"PARTPADDING", padding_to_four(part_words)}};
    slots.merge(type_slots(field));
    slots.merge(scatter_slots(field, pass_));
    slots.merge(grid_slots(field));
    slots.merge(precision_slots(field, pass_.code.in_doubles));
    return slots;
}

Slots FieldSlots::as_input(const FieldLayout& field) const {
    const bool in_vectors = !std::holds_alternative<CellsForm>(kernel_.form) &&
                            fills_words(field) && find_named(pass_.anywhere, field.name) == nullptr;
    return describe(field, in_vectors,
                    std::ranges::any_of(kernel_.overwrites, [&](const auto& overwrite) {
                        return overwrite.second.name == field.name;
                    }));
}

std::vector<Slots> FieldSlots::as_inputs(const FieldLayouts& fields) const {
    std::vector<Slots> list;
    for (const FieldLayout& field : fields) list.push_back(as_input(field));
    return list;
}

std::vector<Slots> FieldSlots::as_outputs(const FieldLayouts& fields) const {
    std::vector<Slots> list;
    for (const FieldLayout& field : fields) {
        const auto donor = kernel_.overwrites.find(field.name);
        const bool is_aliased = donor != kernel_.overwrites.end() &&
                                find_named(kernel_.inputs, donor->second.name) != nullptr;
        list.push_back(describe(field, fills_words(field), is_aliased));
    }
    return list;
}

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

std::vector<Slots> edge_rules(const FieldLayout& field) {
    constexpr std::array names{"clamp", "wrap", "mirror", "clamp"};
    std::vector<Slots> rules;
    for (int axis = 0; axis < field.grid.rank; ++axis) {
        const std::string low = names.at(static_cast<size_t>(field.edges[axis][0].kind));
        const std::string high = names.at(static_cast<size_t>(field.edges[axis][1].kind));
        rules.push_back({{"AXIS", {"xyz"[axis]}},
                         {"LOWRULE", low},
                         {"HIGHRULE", high},
                         {"ONERULE", flag(low == high)}});
    }
    return rules;
}

int row_shift(const Grid& grid) {
    return std::countr_zero(static_cast<unsigned>(packed_extent(grid.cells())[0]));
}

}  // namespace runnel
