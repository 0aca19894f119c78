#pragma once

#include "runnel/glsl/declarations.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// The size of a pass's code once its calls are inlined and its counted loops unrolled. It steers
/// the choice of kernels, and no result depends on it.
struct CodeSize {
    /// In tokens of ordinary code, of which a GPU instruction has five to ten.
    int weight = 0;
    /// The part of the weight that is in counted loops.
    int looped_weight = 0;
    /// Reads of a field by offset.
    int reads = 0;
    /// The passes that the counted loops make in all.
    int loop_passes = 0;
    /// Some loop's count is not plain arithmetic on constants. Its body is counted once.
    bool has_open_loops = false;
    /// Some offset or index of an array seems to depend on a field, a param or the cell. NVIDIA's
    /// compiler then moves all of a kernel's arrays from registers to memory.
    bool has_varying_indices = false;

    /// The weight that is left to run. Most of an unrolled loop is indices and constants, which
    /// fold.
    int work() const { return weight - looped_weight * 3 / 5; }
    void add(const CodeSize& other, int64_t times = 1);
};

/// `reads` has the tokens that read a field by offset, and `call_weights` the cost of the functions
/// that are not the code's own.
CodeSize measure_code(const std::vector<Token>& tokens, const Declarations& declarations,
                      const std::set<size_t>& reads, const std::map<size_t, int>& call_weights,
                      const ParamValues& constants);

}  // namespace runnel
