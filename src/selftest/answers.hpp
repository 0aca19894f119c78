#pragma once

#include <span>
#include <vector>

#include "runnel/core/host_array.hpp"

// The inputs of the checks, and the comparison of their results with the expected ones.

namespace runnel::selftest {

using Doubles = std::vector<double>;

/// Values from `low` up to `high`, which are the same on every machine. Integers are rounded down.
HostArray sample(DType dtype, const Shape& shape, double low, double high, unsigned seed = 1);

/// The elements of an array of float32, float64, int32 or uint32; or for complex64 their parts.
Doubles doubles_of(const HostArray& array);

// Each of these is infinite if the sizes differ. A NaN never passes for the expected value.

double relative_error(std::span<const double> found, std::span<const double> expected);
double mismatches(std::span<const double> found, std::span<const double> expected);
/// In units in the last place of `found`'s dtype, at each expected value.
double ulp_error(const HostArray& found, std::span<const long double> expected);

}  // namespace runnel::selftest
