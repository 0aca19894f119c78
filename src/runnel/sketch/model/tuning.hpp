#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runnel {

/// Overrides for the kernels that `auto` generates. They never change a stencil's results, and for
/// pairs only the order of sums. A setting that is left empty is chosen to suit the device.
struct SketchTuning {
    /// Rounds of passes that are fused into one trip to memory; 0 turns fusing off.
    std::optional<int> depth;
    /// Rows that a fused strip loads ahead.
    std::optional<int> unroll;
    /// Rows that one fused strip, or one thread of a vector kernel, marches down.
    std::optional<int> band_rows;
    /// Strips in one group, where lanes exchange cells by shuffles.
    std::optional<int> strips;
    /// Lines of lanes in a 3-D strip, or in the tile of a wide stencil, which 0 turns off.
    std::optional<int> lines;
    /// Lines of a 3-D strip that one thread holds: 1 or 2.
    std::optional<int> own_lines;
    /// Threads side by side along x, in a 3-D strip or a group of a vector kernel.
    std::optional<int> lanes;
    /// Cells side by side that one thread of such kernels holds; 0 turns vector kernels off.
    std::optional<int> slots;
    /// Gives the fused strips that touch no edge their own copy of the code.
    std::optional<bool> splits_edges;

    std::optional<int> pair_threads;
    /// Elements that each thread of a pairs pass holds.
    std::optional<int> pair_held;
    std::optional<int> pair_unroll;
    /// Threads that share the sum of one element.
    std::optional<int> pair_teams;

    /// Threads in a group, for a map or stencil that is not fused.
    std::optional<int> threads;
    /// 1 runs passes as fragment shaders on packed textures, and 0 as compute shaders on buffers.
    std::optional<int> packed;
};

/// A member of SketchTuning, by name, and the values that `runnel tune` should try for it.
struct Knob {
    std::string name;
    std::vector<int> values;
};

Knob knob_except(std::string name, std::vector<int> values, int present);

/// Checks the value of the setting with this member's name. A bad name or value is an InputError.
int check_kernel_setting(const std::string& name, double value);

/// Applies `values` to the settings that `tuning` leaves empty.
void turn_knobs(SketchTuning& tuning, const std::map<std::string, int>& values);

}  // namespace runnel
