#pragma once

#include <array>
#include <span>

#include "bench/sketch_race.hpp"

// Benchmarks of sketches whose passes read only nearby cells. A float64 reference for the whole
// grid would take minutes, so it steps small patches, each with the halo that its result needs.

namespace runnel::bench {

/// A position or size, x first. An unused axis has length 1.
using Place = std::array<int64_t, 3>;

/// The weights of the cells 1 to 4 away, in a central second difference of 8th order.
constexpr std::array eighth_order_weights{8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};

/// What a read beyond the grid gives.
enum class Edge { wrap, clamp, mirror, zero };

/// The float64 values of a box of cells. A cell has the components of all the fields, in order.
struct Patch {
    Place grid;
    Edge edge;
    /// The box may reach beyond a grid that wraps.
    Place origin;
    Place size;
    int64_t components;
    std::vector<double> values;

    int64_t index_of(const Place& place) const;
};

/// One cell of a reference, and its surroundings.
struct Cell {
    const Patch& patch;
    Place place;
    int64_t step;

    /// A component of the cell at this offset.
    double operator()(int component, int dx = 0, int dy = 0, int dz = 0) const;
    /// The sum of the four neighbours along x and y.
    double sides(int component) const;
    bool is_inside(int dx, int dy) const;
};

struct StencilField {
    std::string name;
    int components = 1;
    /// The field starts as noise between these. If they are equal, the sketch's own start is used.
    float low = 0;
    float high = 0;
};

struct ReferencePass {
    int radius;
    /// Sets the components that the pass writes. `next` starts as the cell's old values.
    std::function<void(const Cell&, std::span<double> next)> update;
};

struct Stencil {
    std::string name;
    /// The default is the built-in sketch that `name` names.
    std::optional<Sketch> sketch;
    Shape shape;
    Edge edge;
    std::vector<StencilField> fields;
    std::map<std::string, std::string> params;
    /// The reference for one step, given `params`.
    std::vector<ReferencePass> passes;
    /// The bytes of a cell that a step must read and write, which give the one-step limit.
    double bytes_per_cell;
    /// A multiple of the usual fusion depths, so that no run ends in a short pass.
    int64_t steps = 48;
    int64_t checked_steps = steps;
    /// Patches along each axis, from edge to edge.
    int64_t patches = shape.size() == 2 ? 8 : 3;
    /// The centres of more patches, where something happens that the others could miss.
    std::vector<Place> landmarks;
    /// The largest error of any field, relative to its largest value.
    double tolerance = 1e-5;
    SketchTuning tuning;
};

void race_stencil(Device& device, const Stencil& stencil, const Settings& settings, Report report);

}  // namespace runnel::bench
