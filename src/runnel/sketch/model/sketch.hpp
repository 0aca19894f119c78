#pragma once

#include <array>
#include <vector>

#include "runnel/core/reduction.hpp"
#include "runnel/io/arrays/loaded_array.hpp"
#include "runnel/sketch/model/cell_type.hpp"
#include "runnel/sketch/model/controls.hpp"
#include "runnel/sketch/model/data_file.hpp"
#include "runnel/sketch/model/op_table.hpp"
#include "runnel/sketch/model/param_spec.hpp"
#include "runnel/sketch/model/pass_spec.hpp"
#include "runnel/sketch/model/population.hpp"
#include "runnel/sketch/model/preset.hpp"
#include "runnel/sketch/model/view_spec.hpp"

// A sketch as its files describe it, before any param has a value.

namespace runnel {

struct Requirement {
    Formula condition;
    std::string message;
    /// The condition names a metric, so only a running simulation can test it.
    bool names_metrics = false;
};

/// An expression of an equation or a boundary, as the manifest has it.
struct WrittenExpression {
    std::string text;
    Origin origin;
};

/// A condition at the outer face of a side's cells: u = b, du/dn = b or du/dn + a u = b, with n
/// pointing outward. `mirror` is none of them, for a component that is only mirrored.
struct FaceCondition {
    enum class Kind { mirror, value, derivative, robin };
    Kind kind = Kind::mirror;
    WrittenExpression a;
    WrittenExpression b;
};

/// What lies beyond one side of a grid. The kinds' numbers are those of sketch/codegen/grid.glsl.
struct Edge {
    enum class Kind { clamp, wrap, mirror, constant };
    Kind kind = Kind::clamp;
    Formula value;
    /// The sketch states this boundary, so reaching past this side is no mistake.
    bool stated = false;
    /// Conditions at the face: one for all components, or one for each. Kernels then mirror the
    /// side, and `ghost` is a function that turns the mirrored value into the right one.
    std::vector<FaceCondition> faces;
    SourceText ghost;
};

/// By axis, x first, then the low and the high side.
using Edges = std::array<std::array<Edge, 2>, 3>;

/// `[grid]`. Cell i is centred at origin + (i + 0.5) * spacing.
struct GridSpec {
    /// In NumPy order.
    std::vector<Formula> shape;
    /// x first.
    std::array<Formula, 3> spacing{1, 1, 1};
    std::array<Formula, 3> origin;
    /// The boundary of the fields that state none.
    Edges edges;
    /// The order of the equations' differences.
    int order = 2;
    /// The hidden params through which GLSL sees `spacing` and `origin`.
    std::array<std::string, 3> spacing_params;
    std::array<std::string, 3> origin_params;
};

struct FieldSpec {
    std::string name;
    Origin origin;
    CellType type;
    /// In NumPy order.
    std::vector<Formula> shape;
    Edges edges;
    /// Nonzero if the floats are stored as halves; empty if they never are.
    std::optional<Formula> half_when;
    /// The columns to take from a table that has them.
    std::vector<std::string> columns;
    std::string doc;
    /// What the user is told if no input gives its values.
    std::string note_if_not_given;
    /// A NaN or an infinity in it is data, and does not mean that the run has blown up.
    bool may_hold_any_bits = false;
    /// The field only carries values from one pass of a step to a later one. It is no part of the
    /// state, and fused passes keep it in registers.
    bool is_scratch = false;
    /// The field is an equation's `value`. It is measured at each look, and a step works it out
    /// anew before each use.
    bool is_value = false;
};

struct MetricSpec {
    std::string name;
    Origin origin;
    Reduction reduction = Reduction::sum;
    /// A GLSL expression, reduced over the cells.
    std::string expression;
    /// By default, the radius is the largest offset that the expression spells out.
    std::optional<Formula> radius;
    /// Set instead of `expression` for a metric that follows from others.
    std::optional<Formula> derived;
    /// The metric is `t`, which the steps set. Its `derived` is only a stand-in.
    bool is_time = false;
    /// Above 1 for a component of a vector, which is named like `momentum.x`. The components follow
    /// each other in the sketch.
    int components = 1;
};

/// What the mouse paints.
struct BrushSpec {
    /// A map pass, which runs on the cells or particles that a stroke covers.
    PassSpec pass;
    /// Where the viewer's sliders start. The default radius suits the picture.
    std::optional<double> radius;
    double value = 1;
};

/// `[time]`. The sketch then has the metric `t`, and `dt`, which is a param or a metric.
struct TimeSpec {
    /// `dt` is a metric, so each step has its own length.
    bool is_adaptive = false;
    Origin origin;
    /// `t` at step 0.
    Formula start;
};

struct Sketch {
    std::string title;
    std::string description;
    /// `precision = "double"`: every pass and metric computes in doubles.
    bool in_doubles = false;
    std::optional<GridSpec> grid;
    std::vector<ParamSpec> params;
    std::vector<Requirement> requirements;
    std::vector<FieldSpec> fields;
    std::vector<PassSpec> init;
    std::vector<PassSpec> step;
    std::vector<PassSpec> measure;
    std::vector<MetricSpec> metrics;
    ViewSpec view;
    std::optional<BrushSpec> brush;
    std::optional<TimeSpec> time;
    std::vector<PopulationSpec> populations;
    std::optional<SketchOpSpec> op;
    std::vector<Preset> presets;
    ControlsSpec controls;

    /// Starting values that come with the sketch, by field.
    std::map<std::string, LoadedArray> inputs;
    /// The files that the manifest names as starting values, by field.
    std::map<std::string, DataFile> data_files;
    /// The manifest and code, by path, of a sketch that has no folder. Checkpoints carry them.
    std::map<std::string, std::string> carried_files;
    /// Things to tell the user.
    std::vector<std::string> notes;
    /// A hash of all the sketch's files.
    uint64_t digest = 0;
    /// The name that `load_sketch` takes to load the sketch again, from any folder.
    std::string source;

    bool has_adaptive_step() const { return time && time->is_adaptive; }
};

}  // namespace runnel
