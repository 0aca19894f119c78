#include "runnel/library/live_sketch.hpp"

#include <bit>

namespace runnel {
namespace {

using nlohmann::json;

// Each `sent_members` lists what is sent of one type, for both directions.

template <typename T, typename Type>
concept SentType = std::is_same_v<std::remove_const_t<T>, Type>;

auto sent_members(SentType<Origin> auto& at) {
    return std::tie(at.file, at.line);
}
auto sent_members(SentType<SourceLine> auto& line) {
    return std::tie(line.code, line.origin, line.written);
}
auto sent_members(SentType<FaceCondition> auto& face) {
    return std::tie(face.kind);
}
auto sent_members(SentType<Edge> auto& edge) {
    return std::tie(edge.kind, edge.value, edge.stated, edge.faces, edge.ghost);
}
auto sent_members(SentType<GridSpec> auto& grid) {
    return std::tie(grid.shape, grid.spacing, grid.origin, grid.spacing_params, grid.origin_params);
}
auto sent_members(SentType<CellType> auto& type) {
    return std::tie(type.glsl, type.dtype, type.components);
}
auto sent_members(SentType<FieldSpec> auto& field) {
    return std::tie(field.name, field.type, field.shape, field.edges, field.doc);
}
auto sent_members(SentType<ParamSpec> auto& param) {
    return std::tie(param.name, param.type, param.default_value, param.choices, param.constant,
                    param.hidden, param.components);
}
auto sent_members(SentType<BallSpec> auto& balls) {
    return std::tie(balls.radius, balls.color, balls.range);
}
auto sent_members(SentType<ParticleValue> auto& value) {
    return std::tie(value.field, value.first, value.count);
}
auto sent_members(SentType<MarkerSpec> auto& markers) {
    return std::tie(markers.positions, markers.kind, markers.radius, markers.size, markers.heading,
                    markers.color, markers.plain_color, markers.colormap, markers.range);
}
auto sent_members(SentType<Isosurface> auto& surface) {
    return std::tie(surface.is_share);
}
auto sent_members(SentType<VolumeSpec> auto& volume) {
    return std::tie(volume.style.lit, volume.style.box, volume.style.isosurfaces,
                    volume.style.clip_normal, volume.opacity, volume.levels, volume.clip_at);
}
auto sent_members(SentType<ColorFunctionSpec> auto& function) {
    return std::tie(function.code, function.origin, function.first_step);
}
auto sent_members(SentType<ViewSpec> auto& view) {
    return std::tie(view.field, view.particles, view.volume, view.colormap, view.range, view.balls,
                    view.cells_are_pixels, view.auto_range, view.markers, view.extent, view.color,
                    view.curve, view.other_curves, view.volume_table);
}
auto sent_members(SentType<Sketch> auto& sketch) {
    return std::tie(sketch.title, sketch.description, sketch.in_doubles, sketch.grid, sketch.params,
                    sketch.fields, sketch.view);
}

template <typename T>
concept SentAsIs = std::is_scalar_v<T> || std::is_same_v<T, std::string>;

/// A struct becomes a list of its members, and an optional a list of one value or none.
template <typename T>
json sent_json(const T& value) {
    json list = json::array();
    if constexpr (std::is_same_v<T, Formula>) {
        return real_to_json(value.evaluate({}));
    } else if constexpr (std::is_same_v<T, OptionValue>) {
        return real_to_json(std::get<double>(value));
    } else if constexpr (SentAsIs<T>) {
        return value;
    } else if constexpr (requires { value.has_value(); }) {
        if (value) list.push_back(sent_json(*value));
    } else if constexpr (std::ranges::range<T>) {
        for (const auto& item : value) list.push_back(sent_json(item));
    } else {
        std::apply([&](const auto&... parts) { (list.push_back(sent_json(parts)), ...); },
                   sent_members(value));
    }
    return list;
}

template <typename T>
void read_sent(const json& saved, T& value) {
    [[maybe_unused]] size_t index = 0;
    if constexpr (std::is_same_v<T, Formula> || std::is_same_v<T, OptionValue>) {
        value = real_from_json(saved);
    } else if constexpr (SentAsIs<T>) {
        saved.get_to(value);
    } else if constexpr (requires { value.has_value(); }) {
        if (!saved.empty()) read_sent(saved.at(0), value.emplace());
    } else if constexpr (std::ranges::range<T>) {
        if constexpr (requires { value.resize(0); }) value.resize(saved.size());
        for (auto& item : value) read_sent(saved.at(index++), item);
    } else {
        std::apply([&](auto&... parts) { (read_sent(saved.at(index++), parts), ...); },
                   sent_members(value));
    }
}

}  // namespace

json real_to_json(double value) {
    return std::bit_cast<uint64_t>(value);
}

double real_from_json(const json& bits) {
    return std::bit_cast<double>(bits.get<uint64_t>());
}

json sketch_to_json(const Sketch& sketch) {
    return sent_json(sketch);
}

Sketch sketch_from_json(const json& saved) {
    Sketch sketch;
    read_sent(saved, sketch);
    return sketch;
}

}  // namespace runnel
