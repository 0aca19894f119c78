#include "runnel/sketch/binding/reach.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"

namespace runnel {

std::vector<OffsetBox> boxes_read(const BoundPass& pass, const std::string& field) {
    std::vector<OffsetBox> boxes(1);
    const auto found = pass.code.offsets.find(field);
    if (found == pass.code.offsets.end()) return boxes;
    for (const Offsets& offsets : found->second) {
        OffsetBox& box = boxes.emplace_back();
        // A read beyond the radius is a fault, and gets a value from within it.
        for (int axis = 0; axis < pass.grid.rank; ++axis) {
            const std::optional<int>& offset = offsets.at(axis);
            box.low.at(axis) = std::clamp(offset.value_or(INT32_MIN), -pass.radius, pass.radius);
            box.high.at(axis) = std::clamp(offset.value_or(INT32_MAX), -pass.radius, pass.radius);
        }
    }
    return boxes;
}

bool reads_own_cell_only(const BoundPass& pass, const std::string& field) {
    return find_named(pass.anywhere, field) == nullptr &&
           find_named(pass.others, field) == nullptr &&
           std::ranges::none_of(boxes_read(pass, field), [](const OffsetBox& box) {
               return box.moves_along(0) || box.moves_along(1) || box.moves_along(2);
           });
}

bool may_stray(const BoundPass& pass) {
    const auto strays = [&](const std::optional<int>& offset) {
        return !offset || *offset < -pass.radius || *offset > pass.radius;
    };
    for (const auto& [name, reads] : pass.code.offsets) {
        for (const Offsets& offsets : reads) {
            if (std::ranges::any_of(offsets, strays)) return true;
        }
    }
    return pass.uses_arrays();
}

Reach reach_of(const BoundPass& pass, const FieldLayout& field) {
    Reach reach{};
    const std::vector<OffsetBox> boxes = boxes_read(pass, field.name);
    for (int axis = 0; axis < pass.grid.rank; ++axis) {
        auto& [low, high] = reach.at(axis);
        for (const OffsetBox& box : boxes) {
            low = std::max(low, -box.low.at(axis));
            high = std::max(high, box.high.at(axis));
        }
        if (field.edges.at(axis)[0].kind == Edge::Kind::mirror) high = std::max(high, low - 1);
        if (field.edges.at(axis)[1].kind == Edge::Kind::mirror) low = std::max(low, high - 1);
    }
    return reach;
}

}  // namespace runnel
