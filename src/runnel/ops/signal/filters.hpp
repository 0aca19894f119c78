#pragma once

#include <array>

#include "runnel/compute/device.hpp"

// The filters of scipy.ndimage, on real arrays.

namespace runnel {

/// What lies beyond the array: `reflect` repeats the edge cell and `mirror` does not.
enum class FilterEdge { reflect, nearest, wrap, mirror, constant };
constexpr std::array<std::string_view, 5> filter_edge_names{"reflect", "nearest", "wrap", "mirror",
                                                            "constant"};

struct FilterOptions {
    FilterEdge edge = FilterEdge::reflect;
    /// The axes to filter along. Empty means all of them.
    std::vector<int> axes;
};

/// The Gaussian is truncated at four sigma. Integers and bools give float64, here and in `sobel`.
Array gaussian(Device& device, const Array& array, double sigma, const FilterOptions& options = {});
/// The difference along `axis`, smoothed along the others.
Array sobel(Device& device, const Array& array, int axis = -1, const FilterOptions& options = {});
/// The median of a box of `size` cells a side, for up to three axes. NaN counts as the largest.
Array median(Device& device, const Array& array, int size = 3, const FilterOptions& options = {});

}  // namespace runnel
