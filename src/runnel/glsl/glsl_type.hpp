#pragma once

#include <optional>
#include <string>

namespace runnel {

/// The type of a GLSL expression.
struct GlslType {
    /// The numeric types are in the order of GLSL's implicit conversions. `other` is void, a
    /// struct, or a type that an extension adds.
    enum class Base { other, boolean, int32, uint32, float32, float64 };

    Base base = Base::other;
    /// A vector has one column.
    int rows = 1;
    int columns = 1;
    /// The number of array dimensions; 0 if the type is not an array.
    int array_depth = 0;
    std::string struct_name;
    /// The vector of two is a complex number, as complex_numbers.hpp describes.
    bool is_complex = false;
    /// The array is a uniform, or in a block of uniforms or of a buffer.
    bool is_in_buffer = false;

    /// Whether the type is a numeric scalar, vector or matrix.
    bool is_number() const { return base >= Base::int32 && array_depth == 0; }
    bool is_integer() const { return is_number() && base < Base::float32; }
    bool is_real() const { return is_number() && base >= Base::float32; }
    bool is_scalar() const { return rows == 1 && array_depth == 0; }

    GlslType with_base(Base changed) const;
    /// The type that an index selects: an array element, a column or a component.
    GlslType element() const;
    /// The type's name in GLSL, without any array brackets.
    std::string name() const;

    bool operator==(const GlslType&) const = default;
};

/// The scalar, vector or matrix type of this name.
std::optional<GlslType> builtin_type(std::string_view name);

/// The complex type that holds numbers of this base.
GlslType complex_type(GlslType::Base base);

/// The type of a componentwise operation on both; `other` unless both are numbers.
GlslType common_type(const GlslType& a, const GlslType& b);
/// The type of `a * b`, which is not componentwise for matrices.
GlslType product_type(const GlslType& a, const GlslType& b);
/// Whether the two types have the same shape, or one is a scalar.
bool shapes_match(const GlslType& a, const GlslType& b);
bool converts_implicitly(const GlslType& from, const GlslType& to);

}  // namespace runnel
