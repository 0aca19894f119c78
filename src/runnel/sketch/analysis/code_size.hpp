#pragma once

#include "runnel/glsl/declarations.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// The size of a pass's code once its calls are inlined and its counted loops unrolled. It steers
/// the choice of kernels, and no result depends on it.
struct CodeSize {
    /// In tokens of ordinary code, of which a GPU instruction has about four.
    int weight = 0;
    /// Reads of a field by offset.
    int reads = 0;
    /// The passes that the counted loops make in all.
    int loop_passes = 0;
    /// Some loop's count is not plain arithmetic on constants. Its body is counted once.
    bool has_open_loops = false;
    /// Some offset seems to depend on a field, a param or the cell, so it stays unknown.
    bool has_varying_offsets = false;

    void add(const CodeSize& other, int64_t times = 1);
};

/// `reads` has the tokens that read a field by offset.
CodeSize measure_code(const std::vector<Token>& tokens, const Declarations& declarations,
                      const std::set<size_t>& reads, const ParamValues& constants);

}  // namespace runnel
