#pragma once

#include "runnel/sketch/plan/kernel_plan.hpp"

namespace runnel {

/// Describes fields to the templates of one kernel, which may read a field in one way and write it
/// in another. The arguments must outlive the object.
class FieldSlots {
public:
    FieldSlots(const BoundPass& pass, const KernelPlan& kernel) : pass_(pass), kernel_(kernel) {}

    Slots as_input(const FieldLayout& field) const;
    std::vector<Slots> as_inputs(const FieldLayouts& fields) const;
    std::vector<Slots> as_outputs(const FieldLayouts& fields) const;

private:
    /// Whether the cells of one thread are whole, aligned words of the field.
    bool fills_words(const FieldLayout& field) const;
    Slots describe(const FieldLayout& field, bool in_vectors, bool is_aliased) const;

    const BoundPass& pass_;
    const KernelPlan& kernel_;
};

/// The words at the end of a sketch's error record that sketch/codegen/parking.glsl takes.
constexpr int64_t parking_words = int64_t{16} * 8 * 97;

/// The sides with a constant boundary. x comes last, so that it wins at a corner.
std::vector<Slots> constant_edges(const FieldLayout& field);
/// For each of the field's axes, the rules of sketch/codegen/grid.glsl at its two edges.
std::vector<Slots> edge_rules(const FieldLayout& field);
/// The GLSL type of one, two or four words.
inline std::string words_type(int words) {
    return words == 1 ? "uint" : format_text("uvec{}", words);
}
/// The base-2 logarithm of the width of the texture that the grid is packed in.
int row_shift(const Grid& grid);

}  // namespace runnel
