#pragma once

#include "runnel/core/host_array.hpp"
#include "runnel/ops/expr/expression.hpp"

namespace runnel {

class NdArray;

/// An argument of arithmetic on NdArrays: one of them, or an expression such as a plain number.
using Operand = std::variant<NdArray, Expr>;
/// One entry of an index. An array is a mask or holds integers.
using Index = std::variant<int64_t, Slice, NewAxis, Ellipsis, NdArray>;

/// An array with NumPy's semantics: a view of a base that other NdArrays may view too, so that a
/// write through one is seen through all. Copies of the handle are the same array.
///
/// Arithmetic is put off, so that it fuses into whatever consumes it. It always gives the values
/// that its arguments had when it was written. The device must outlive every use.
class NdArray {
public:
    /// Holds the expression's value. An `Array` in it is never written, and must not be changed.
    NdArray(Device& device, const Expr& value);
    /// An array with undefined contents.
    static NdArray empty(Device& device, DType dtype, const Shape& shape);

    Device& device() const;
    DType dtype() const { return dtype_; }
    const Shape& shape() const { return view_.shape; }
    int64_t size() const { return view_.size(); }
    const View& view() const { return view_; }
    /// False for a view that repeats elements, and for any view of one.
    bool is_writable() const { return !is_read_only_ && !view_.may_repeat(); }
    bool shares_base_with(const NdArray& other) const { return base_ == other.base_; }

    /// Another view of the same base, which it must stay within.
    NdArray viewed(View view) const;
    NdArray transposed(const std::vector<int>& axes) const {
        return {*this, view_.transposed(axes)};
    }
    NdArray broadcast_to(const Shape& shape) const { return {*this, view_.broadcast_to(shape)}; }
    /// A view if strides can express it, and otherwise a copy. One length may be -1.
    NdArray reshaped(const Shape& shape) const;
    /// The same bytes as another dtype. If the sizes differ, the last axis must be contiguous.
    NdArray reinterpreted(DType dtype) const;
    /// A dense array with a base of its own. Bytes are copied only when one of the two is written.
    NdArray copy() const;

    /// NumPy's `a[indices]`: a view, unless an index is an array. A bad index throws an IndexError
    /// that names it, so index arrays make this wait for the device.
    NdArray operator[](const std::vector<Index>& indices) const;
    /// NumPy's `a[indices] = value`.
    void set(const std::vector<Index>& indices, Operand value) const;
    /// The base's elements at these int32 positions, which must lie within it. They are counted as
    /// in `view()`.
    NdArray gather(const Expr& positions) const;

    /// Stores the value, cast and broadcast, as `a[...] = value` does.
    void assign(Operand value) const;
    /// Applies a function in place: `update("add", b)` is `a += b`. As in NumPy, the result may not
    /// be of a higher kind than the array.
    void update(std::string_view function, const Operand& other) const;

    /// The present values, for an expression that consumes them.
    operator Expr() const;
    /// The present values in a dense array, which must not be written.
    Array array() const;
    /// Queues the arithmetic that has been put off.
    void compute() const;
    /// The array's memory, for a kernel that writes it in place. Nothing else sees that write
    /// but the views of this base. Drop the result before the next use of the base.
    StridedArray writable() const;

private:
    struct Base;
    friend NdArray apply(Device&, std::string_view, const std::vector<Operand>&, uint64_t);
    friend bool only_records(const Device&, std::string_view, const std::vector<Operand>&,
                             uint64_t);
    friend void compute_pending(Device&);

    NdArray(const NdArray& other, View view);
    NdArray(std::shared_ptr<Base> base, DType dtype, View view);
    bool is_whole() const;
    bool covers_base() const;
    void require_writable() const;
    void store(Expr value, const NdArray* source) const;

    std::shared_ptr<Base> base_;
    DType dtype_;
    View view_;
    /// It was taken from a view that repeats elements.
    bool is_read_only_ = false;
};

/// Applies the NumPy function of this name, lazily. `call_site` may identify the place in a program
/// that calls: an operand that came from there is carried by a loop, and is computed first, so that
/// each pass of the loop runs the same kernel.
NdArray apply(Device& device, std::string_view function, const std::vector<Operand>& operands,
              uint64_t call_site = 0);

/// True if `apply` is certain to compute nothing for these operands, and so to call no OpenGL.
bool only_records(const Device& device, std::string_view function,
                  const std::vector<Operand>& operands, uint64_t call_site);

/// Queues all arithmetic that has been put off.
void compute_pending(Device& device);

Expr expression_of(const Operand& operand);
HostArray download(const NdArray& array);

/// The flat indices of the elements that are not 0, as int32. It waits for the device.
Array flat_nonzero(const NdArray& array);

}  // namespace runnel
