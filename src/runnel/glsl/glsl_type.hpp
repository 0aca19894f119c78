#pragma once

#include <optional>
#include <string>

namespace runnel {

/// The type of a GLSL expression.
struct GlslType {
    /// The numbers are in the order in which GLSL converts them. `other` is void, a struct, or a
    /// type that an extension adds.
    enum class Base { other, boolean, int32, uint32, float32, float64 };

    Base base = Base::other;
    /// A vector has one column.
    int rows = 1;
    int columns = 1;
    /// How many indices lead from an array to one of its items.
    int array_depth = 0;
    std::string struct_name;

    /// A numeric scalar, vector or matrix.
    bool is_number() const { return base >= Base::int32 && array_depth == 0; }
    bool is_integer() const { return is_number() && base < Base::float32; }
    bool is_real() const { return is_number() && base >= Base::float32; }
    bool is_scalar() const { return rows == 1 && array_depth == 0; }

    GlslType with_base(Base changed) const;
    /// What an index selects: an item, a column or a component.
    GlslType element() const;
    /// As GLSL spells it, without any array brackets.
    std::string name() const;

    bool operator==(const GlslType&) const = default;
};

/// The scalar, vector or matrix type of this name.
std::optional<GlslType> builtin_type(std::string_view name);

/// The type of a componentwise operation on both; `other` unless both are numbers.
GlslType common_type(const GlslType& a, const GlslType& b);
/// The type of `a * b`, which is not componentwise for matrices.
GlslType product_type(const GlslType& a, const GlslType& b);
/// They have the same shape, or one is a scalar.
bool shapes_match(const GlslType& a, const GlslType& b);
bool converts_implicitly(const GlslType& from, const GlslType& to);

}  // namespace runnel
