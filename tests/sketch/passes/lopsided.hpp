#pragma once

#include "sketch/sketches.hpp"

namespace runnel::test {

/// A stencil with no symmetry that also uses `cell` and `step_index`. It runs on a float field and
/// on a hash of integers, where a single wrong read changes the result.
struct Lopsided {
    Shape shape;
    int radius = 1;
    /// By axis, x first: "wrap", "clamp", "mirror" or a whole number, for the low and high side.
    std::vector<std::array<std::string, 2>> edges;
    int steps = 7;
    /// The offsets come from an array in a loop.
    bool loops = false;
    /// Each read is along one axis.
    bool star = false;
};

bool is_constant(const std::string& edge);
/// The line of a manifest that gives a field these edges.
std::string boundary_line(const std::vector<std::array<std::string, 2>>& edges);
/// NumPy's wrap, edge and symmetric, by walking back inside one fold at a time.
int64_t fold(int64_t at, int64_t size, const std::array<std::string, 2>& edges);

/// The same kind of edge on every side.
Lopsided lopsided(const Shape& shape, int radius, const std::string& edge, int steps = 7);

/// Runs the stencil with each of the options, compares with a float64 reference, and checks that it
/// fused as deep as they ask.
void check_against_reference(const Lopsided& stencil, const std::vector<RunOptions>& runs);

/// Each back end; `auto` is made to fuse `depth` steps where it can.
std::vector<RunOptions> every_backend(int depth = 3);

}  // namespace runnel::test
