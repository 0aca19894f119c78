#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "runnel/glsl/glsl_type.hpp"

namespace runnel {

/// What the host can tell of a GLSL value. Only small whole numbers are ever known, since every
/// type and driver computes alike on those. The default value says nothing, not even the type.
struct KnownValue {
    GlslType::Base base = GlslType::Base::other;
    /// The components of a scalar or vector. 0 for anything else.
    int rows = 0;
    std::array<std::optional<int>, 4> components;
    /// Null unless the value is an array, or a list in braces.
    std::shared_ptr<const std::vector<KnownValue>> elements;

    static KnownValue of_number(GlslType::Base base, double number);
    static KnownValue of_literal(const std::string& text);
    static KnownValue of_list(std::vector<KnownValue> elements);
    /// The result of a constructor of a scalar or vector.
    static KnownValue constructed(const GlslType& type, std::span<const KnownValue> parts);

    /// The number, if the value is a known scalar.
    std::optional<int> number() const { return rows == 1 ? components[0] : std::nullopt; }
    bool has_type(const GlslType& type) const;

    /// Some value of the same type.
    KnownValue forgotten() const;
    /// The value as a variable of this type holds it.
    KnownValue converted(const GlslType& type) const;
    KnownValue indexed(const KnownValue& index) const;
    KnownValue swizzled(std::string_view letters) const;
};

/// What holds of a value that is one of the two.
KnownValue either_value(const KnownValue& a, const KnownValue& b);
/// The value of `condition ? yes : no`.
KnownValue chosen_value(const KnownValue& condition, const KnownValue& yes, const KnownValue& no);
KnownValue unary_value(std::string_view sign, const KnownValue& operand);
/// Takes GLSL's operators, and also "min", "max", and "mod" for the floored remainder.
KnownValue binary_value(const KnownValue& left, std::string_view sign, const KnownValue& right);

}  // namespace runnel
