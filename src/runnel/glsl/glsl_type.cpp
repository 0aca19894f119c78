#include "runnel/glsl/glsl_type.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "runnel/core/format.hpp"

namespace runnel {

GlslType GlslType::with_base(Base changed) const {
    GlslType type = *this;
    type.base = changed;
    return type;
}

GlslType GlslType::element() const {
    GlslType type = *this;
    if (array_depth > 0) {
        --type.array_depth;
        type.is_in_buffer &= type.array_depth > 0;
    } else {
        (columns > 1 ? type.columns : type.rows) = 1;
        type.is_complex = false;
    }
    return type;
}

std::string GlslType::name() const {
    constexpr std::array scalars{"", "bool", "int", "uint", "float", "double"};
    constexpr std::array prefixes{"", "b", "i", "u", "", "d"};
    const auto index = static_cast<size_t>(base);
    if (base == Base::other) return struct_name;
    if (columns > 1) return format_text("{}mat{}x{}", prefixes.at(index), columns, rows);
    return rows > 1 ? format_text("{}vec{}", prefixes.at(index), rows) : scalars.at(index);
}

std::optional<GlslType> builtin_type(std::string_view name) {
    static const auto types = [] {
        using enum GlslType::Base;
        std::map<std::string, GlslType, std::less<>> all;
        for (const auto base : {boolean, int32, uint32, float32, float64}) {
            for (int rows = 1; rows <= 4; ++rows) {
                const int max_columns = base >= float32 && rows > 1 ? 4 : 1;
                for (int columns = 1; columns <= max_columns; ++columns) {
                    const GlslType type{base, rows, columns};
                    const std::string spelling = type.name();
                    all[spelling] = type;
                    if (columns == rows) all[spelling.substr(0, spelling.find('x'))] = type;
                }
            }
        }
        return all;
    }();
    const auto found = types.find(name);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

GlslType complex_type(GlslType::Base base) {
    return {.base = std::max(base, GlslType::Base::float32), .rows = 2, .is_complex = true};
}

GlslType common_type(const GlslType& a, const GlslType& b) {
    if (!a.is_number() || !b.is_number()) return {};
    return (a.is_scalar() ? b : a).with_base(std::max(a.base, b.base));
}

GlslType product_type(const GlslType& a, const GlslType& b) {
    GlslType type = common_type(a, b);
    if (!type.is_real() || a.is_scalar() || b.is_scalar() || a.columns * b.columns == 1)
        return type;
    type.rows = a.columns > 1 ? a.rows : b.columns;
    type.columns = a.columns > 1 ? b.columns : 1;
    return type;
}

bool shapes_match(const GlslType& a, const GlslType& b) {
    return a.is_scalar() || b.is_scalar() || a.with_base(b.base) == b;
}

bool converts_implicitly(const GlslType& from, const GlslType& to) {
    return from == to || (from.is_number() && from.base < to.base && from.with_base(to.base) == to);
}

}  // namespace runnel
