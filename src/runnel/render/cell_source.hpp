#pragma once

#include "runnel/compute/engine.hpp"

namespace runnel {

/// Consecutive cells of an array, in a buffer or packed, for kernels that include
/// render/cells.glsl.
class CellSource {
public:
    /// The source is `count` cells from `first`, and windows and kernels index from there. For a
    /// vector, kernels read `component`, or else the length.
    CellSource(Device& device, Array array, int components, int64_t first, int64_t count,
               std::optional<int> component = {});

    int64_t count() const { return count_; }
    /// True if the kernels' `real` is double, because a float would not hold the cells.
    bool needs_doubles() const { return array_.dtype() != DType::float32; }

    /// Cuts the cells from `begin` up to `end` into windows that one launch can bind.
    std::vector<IndexRange> windows(int64_t begin, int64_t end) const;
    /// Runs at least `threads` threads of the kernel at `path`, on one window.
    void launch(const std::string& path, const IndexRange& window, int64_t threads,
                Arguments arguments) const;

private:
    Device& device_;
    Array array_;
    int components_;
    /// The component that kernels read; negative for the vector's length.
    int component_;
    int64_t first_;
    int64_t count_;
};

}  // namespace runnel
