#include "runnel/sketch/load/read_boundary.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

using Names = std::vector<std::string>;
using Type = TomlValue::Type;

/// In the order of Edge::Kind.
const Names edge_kind_names{"clamp", "wrap", "mirror"};
/// In the order of FaceCondition::Kind, from `value`.
const Names face_keys{"value", "derivative", "robin"};

/// What other programs call boundaries, and what to write here.
const std::map<std::string_view, std::string_view> boundary_hints{
    {"reflect reflecting reflective symmetric symmetry mirrored",
     "\"mirror\", which reflects the cells in the outer face, as numpy.pad's symmetric does"},
    {"periodic cyclic circular repeat torus toroidal wrapped", "\"wrap\""},
    {"edge nearest replicate extend clamped open outflow",
     "\"clamp\", which repeats the outermost cell"},
    {"neumann no-flux no_flux noflux zero-flux zero_flux insulated insulating flux derivative",
     "{ derivative = 0 }, or another outward derivative at the face"},
    {"dirichlet fixed zero constant value",
     "{ value = 0 } for a value at the face, or a plain number for one in the cells beyond it"},
    {"robin mixed", "{ robin = [a, b] }, for du/dn + a * u = b at the face"}};

/// Refuses a word that means a boundary elsewhere, and says what to write.
void refuse_foreign_boundary(const TomlValue& place, const std::string& word) {
    for (const auto& [words, advice] : boundary_hints) {
        if (!word.empty() && listed(words, lower_case(word)))
            place.reject(format_text("there is no boundary '{}'; write {}", word, advice));
    }
}

FaceCondition read_face(const TomlValue& side) {
    if (side.type != Type::table) {
        if (side.text_value == "mirror") return {.b = {"", side.origin}};
        refuse_foreign_boundary(side, side.text_value);
        side.reject(
            "a component's boundary is \"mirror\", { value = ... }, { derivative = ... } or "
            "{ robin = [a, b] }");
    }
    side.allow_only(face_keys);
    const auto [given, index] = side.exactly_one_of(face_keys);
    const auto kind = static_cast<FaceCondition::Kind>(index + 1);
    if (kind != FaceCondition::Kind::robin) return {kind, {}, read_expression(*given)};
    if (given->type != Type::list || given->children.size() != 2)
        given->reject("write robin = [a, b], for du/dn + a * u = b");
    return {kind, read_expression(given->children[0]), read_expression(given->children[1])};
}

Edge edge_with_faces(const TomlValue& side, const Names& params) {
    const TomlValue* components = side.type == Type::list ? &side : side.find("components");
    Edge edge{.kind = Edge::Kind::mirror, .stated = true};
    if (components == nullptr) {
        edge.faces = {read_face(side)};
    } else {
        if (components != &side) side.allow_only({"components"});
        for (const TomlValue& part : components->list()) edge.faces.push_back(read_face(part));
        if (edge.faces.size() < 2) side.reject("a list of boundaries has one for each component");
    }
    // Nothing reads this edge's value. Its names tell which params the boundary depends on.
    std::set<std::string> names;
    for (const FaceCondition& face : edge.faces) {
        for (const Token& token : tokenize({{face.a.text}, {face.b.text}})) {
            if (std::ranges::count(params, token.text) > 0) names.insert(token.text);
        }
    }
    edge.value = {"0", std::move(names), [](const Formula::Lookup&) { return 0.0; }};
    return edge;
}

Edge read_edge(const TomlValue& side, const Names& params) {
    if (side.type == Type::table || side.type == Type::list) return edge_with_faces(side, params);
    const auto kind = std::ranges::find(edge_kind_names, side.text_value);
    if (kind != edge_kind_names.end()) {
        return {.kind = static_cast<Edge::Kind>(kind - edge_kind_names.begin()), .stated = true};
    }
    try {
        if (side.type == Type::text && name_problem(side.text_value).empty())
            side.choice(concatenated(edge_kind_names, params));
        return {Edge::Kind::constant, side.formula(params), true};
    } catch (const InputError&) {
        refuse_foreign_boundary(side, side.text_value);
        for (const Token& token : tokenize({{side.text_value}})) {
            if (!token.is_one_of("t x y z") || std::ranges::count(params, token.text) > 0) continue;
            side.reject(
                format_text("a plain boundary is a formula of params. For one that depends on {}, "
                            "write {{ value = \"{}\" }}",
                            token.text, side.text_value));
        }
        throw;
    }
}

bool is_by_axis(const TomlValue& boundary) {
    return boundary.type == Type::table &&
           std::ranges::none_of(concatenated(face_keys, {"components"}),
                                [&](const auto& key) { return boundary.find(key) != nullptr; });
}

void check_faces(const Edge& edge, const FieldSpec& field) {
    if (edge.faces.empty()) return;
    const Origin& origin = edge.faces[0].b.origin;
    if (is_integer(field.type.dtype))
        throw_input_error(origin, "'{}' holds integers, so it has no value at a face", field.name);
    if (edge.faces.size() > 1 && std::ssize(edge.faces) != field.type.components) {
        throw_input_error(origin, "this boundary has {} components, but '{}' holds {}",
                          edge.faces.size(), field.name, field.type.glsl);
    }
}

}  // namespace

void read_boundary(const TomlValue& boundary, size_t axes, const Sketch& sketch, Edges& edges) {
    const Names params = visible_param_names(sketch);
    Names keys{"x", "y", "z"};
    keys.resize(axes);
    const bool by_axis = is_by_axis(boundary);
    if (by_axis) {
        for (const TomlValue& entry : boundary.table()) refuse_foreign_boundary(entry, entry.name);
        boundary.allow_only(concatenated(keys, face_keys));
    } else if (boundary.type == Type::table && boundary.children.size() > 1) {
        boundary.reject("give one condition for all sides, or one for each axis under x, y and z");
    }
    for (size_t axis = 0; axis < axes; ++axis) {
        const TomlValue* sides = by_axis ? boundary.find(keys[axis]) : &boundary;
        if (sides == nullptr) continue;
        auto& [low, high] = edges.at(axis);
        if (sides->type != Type::list) {
            low = high = read_edge(*sides, params);
            continue;
        }
        if (!by_axis || sides->children.size() != 2) {
            sides->reject(
                "give the two sides of an axis as boundary = { x = [low, high] }, and a condition "
                "for each component as { components = [...] }");
        }
        low = read_edge(sides->children[0], params);
        high = read_edge(sides->children[1], params);
        if ((low.kind == Edge::Kind::wrap) != (high.kind == Edge::Kind::wrap)) {
            sides->reject("an axis wraps on both sides or on neither");
        }
    }
}

void read_field_boundary(const TomlValue* boundary, FieldSpec& field, const Sketch& sketch) {
    if (sketch.grid && sketch.grid->shape.size() == field.shape.size())
        field.edges = sketch.grid->edges;
    // A mask or a count has no use for the grid's conditions.
    if (is_integer(field.type.dtype)) drop_faces(field.edges);
    if (boundary != nullptr) read_boundary(*boundary, field.shape.size(), sketch, field.edges);
    for (const auto& sides : field.edges) {
        for (const Edge& edge : sides) check_faces(edge, field);
    }
}

WrittenExpression read_expression(const TomlValue& value) {
    if (value.type == Type::text) return {value.text(), value.origin};
    if (value.type == Type::table)
        value.reject(format_text("'{}' is a number, or an expression in quotes", value.name));
    if (value.type != Type::list) return {format_text("{}", value.number()), value.origin};
    Names parts;
    for (const TomlValue& part : value.list()) parts.push_back(read_expression(part).text);
    return {format_text("[{}]", fmt::join(parts, ", ")), value.origin};
}

}  // namespace runnel
