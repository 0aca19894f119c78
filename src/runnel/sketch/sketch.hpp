#pragma once

#include <array>
#include <vector>

#include "runnel/compute/source_text.hpp"
#include "runnel/core/dtype.hpp"
#include "runnel/sketch/formula.hpp"

// A sketch as its files describe it, before any param has a value.

namespace runnel {

enum class ParamType { integer, real, real64, boolean, choice, life_rule };

struct ParamSpec {
    std::string name;
    Origin origin;
    ParamType type = ParamType::real;
    /// Every type is held as a number: a choice by its index, a rule as `parse_life_rule` gives it.
    double default_value = 0;
    /// Set for a param that follows from others.
    std::optional<Formula> derived;
    std::optional<double> min;
    std::optional<double> max;
    std::vector<std::string> choices;
    std::string doc;
};

struct Requirement {
    Formula condition;
    std::string message;
};

/// The type of one cell.
struct CellType {
    std::string glsl;
    DType dtype = DType::float32;
    int components = 1;

    int words() const { return components * static_cast<int>(size_of(dtype)) / 4; }
};

/// Nothing if a field cannot have this GLSL type.
std::optional<CellType> cell_type_named(std::string_view glsl);

/// What lies beyond one side of a grid. The kinds' numbers are those of sketch/grid.glsl.
struct Edge {
    enum class Kind { clamp, wrap, mirror, constant };
    Kind kind = Kind::clamp;
    Formula value;
};

struct FieldSpec {
    std::string name;
    Origin origin;
    CellType type;
    /// In NumPy order.
    std::vector<Formula> shape;
    /// By axis, x first, then the low and the high side.
    std::array<std::array<Edge, 2>, 3> edges;
    /// The columns to take from a table that has them.
    std::vector<std::string> columns;
    std::string doc;
};

enum class PassKind { stencil, map, pairs, group };

struct PassSpec {
    PassKind kind = PassKind::stencil;
    std::string name;
    Origin origin;
    SourceText code;
    Formula radius;
    Formula repeat{1};
    std::vector<std::string> writes;
    /// The passes of a group.
    std::vector<PassSpec> members;
};

enum class Reduction { sum, mean, min, max };

struct MetricSpec {
    std::string name;
    Origin origin;
    Reduction reduction = Reduction::sum;
    /// A GLSL expression, reduced over the cells.
    std::string expression;
    /// Without it, the largest offset that the expression spells out.
    std::optional<Formula> radius;
    /// Set instead of `expression` for a metric that follows from others.
    std::optional<Formula> derived;
};

constexpr int most_steps_per_frame = 1000;

struct ViewSpec {
    std::string field;
    /// The field holds positions.
    bool particles = false;
    /// A field of three axes is drawn whole, not as a slice.
    bool volume = false;
    /// The pace that the viewer starts at.
    int steps_per_frame = 1;
    std::string colormap = "viridis";
    /// The values at the ends of the colour map, or the coordinates at the edges of a particle
    /// picture. Without it, it follows the data.
    std::optional<std::array<Formula, 2>> range;
};

/// What the mouse paints.
struct BrushSpec {
    /// A map pass, which runs on the cells or particles that a stroke covers.
    PassSpec pass;
    /// Where the viewer's sliders start. Without a radius, it suits the picture.
    std::optional<double> radius;
    double value = 1;
};

struct Sketch {
    std::string title;
    std::string description;
    std::vector<ParamSpec> params;
    std::vector<Requirement> requirements;
    std::vector<FieldSpec> fields;
    std::vector<PassSpec> init;
    std::vector<PassSpec> step;
    std::vector<PassSpec> measure;
    std::vector<MetricSpec> metrics;
    ViewSpec view;
    std::optional<BrushSpec> brush;
};

/// `name` is a folder, a .toml file, or failing those a built-in sketch.
Sketch load_sketch(const std::string& name);
Sketch load_builtin_sketch(const std::string& name);
std::vector<std::string> builtin_sketch_names();

}  // namespace runnel
