#pragma once

#include <map>
#include <optional>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/compute/uniform_value.hpp"

// Users' own kernels over arrays, in the style of Brook's streams. An index out of range, or a loop
// that the driver cut short, makes the next wait for the device throw a RunError.
//
// Their arithmetic is that of a sketch's passes. A kernel with a float64 or complex128 array or
// result computes in doubles throughout. uint32 and uint64 are `uint` in the code, and bool and the
// other integers `int`. A value that does not fit, on its way in or out, is an InputError; checking
// for one waits for the device.

namespace runnel {

struct StreamKernel {
    /// The GLSL. It sees `index`, the flat index of the current element. A complex number is a
    /// vec2.
    std::string code;
    /// Arrays of one shape. In the code, each name stands for the current element.
    std::map<std::string, Array> streams;
    /// Arrays of any shape. `name(i)` reads one at a flat index, and `name_size` is its size.
    std::map<std::string, Array> gathers;
    /// Uniforms: floats, ints or bools. In a kernel of doubles, a float keeps all its digits.
    std::map<std::string, UniformValue> values;
    /// The shape to run over, if there is no stream.
    std::optional<Shape> shape;
};

/// The array of what the code's `map()` returns, whose type must be that of `dtype`, or `bool`
/// for bool.
Array map(Device& device, const StreamKernel& kernel, DType dtype,
          Backend backend = Backend::automatic);

/// Runs the code's `void scatter()`, which changes `target` in place by `put(i, value)`, or for
/// integers atomically by `add(i, value)`.
void scatter(Device& device, const StreamKernel& kernel, const Array& target);

/// Combines real elements by the code's `T reduce(T a, T b)`, in any order. It needs no identity.
/// The result has the dtype of `T`.
Array reduce(Device& device, const std::string& code, const Array& array,
             std::optional<int> axis = {});

}  // namespace runnel
