#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runnel {

/// Overrides for the kernels that `auto` generates. They change speed, never results of stencils,
/// and only the order of sums in pairs. What is left empty is chosen for the device.
struct SketchTuning {
    /// Runs of a stencil per trip to memory; 0 turns fusing off.
    std::optional<int> depth;
    /// Rows that a fused strip loads ahead.
    std::optional<int> unroll;
    /// Rows that one fused strip marches down.
    std::optional<int> band_rows;
    /// Strips in one group, where lanes exchange cells by shuffles.
    std::optional<int> strips;
    /// Lines of lanes in one strip of a 3-D grid.
    std::optional<int> lines;
    /// Gives strips that touch no edge their own copy of the code.
    std::optional<bool> splits_edges;

    std::optional<int> pair_threads;
    /// Elements that each thread of a pairs pass holds.
    std::optional<int> pair_held;
    std::optional<int> pair_unroll;
    /// Threads that share the sum of one element.
    std::optional<int> pair_teams;

    /// Threads in a group, for a pass that takes one cell a thread.
    std::optional<int> threads;
    /// 1 draws the passes over packed textures, and 0 dispatches them over buffers.
    std::optional<int> packed;
};

/// One of those settings, by its member's name, and values to try for it.
struct Knob {
    std::string name;
    std::vector<int> values;
};

Knob knob_except(std::string name, std::vector<int> values, int present);

/// Checks the value of the setting with this member's name. A bad name or value is an InputError.
int check_kernel_setting(const std::string& name, double value);

/// Sets those that `tuning` leaves empty. An unknown name is an InputError.
void turn_knobs(SketchTuning& tuning, const std::map<std::string, int>& values);

}  // namespace runnel
