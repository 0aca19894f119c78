#pragma once

#include <functional>

#include "runnel/core/host_array.hpp"
#include "runnel/core/index_range.hpp"

// Arrays that no rank need hold whole. A row is one index of the first axis, and a scalar has one.

namespace runnel {

class Communicator;

/// Takes some rows of an array, of which only the bytes count.
using RowSink = std::function<void(int64_t first_row, const HostArray& rows)>;

/// An array to save, of which each rank has some rows.
struct ArrayParts {
    DType dtype = DType::float32;
    Shape shape;
    /// Hands this rank's rows to the sink. Every rank calls it at the same point, so it may be
    /// collective. Together they give each row once.
    std::function<void(const RowSink&)> give_rows;
};

/// An array that is still to be loaded, of which each rank wants some rows.
struct UnreadArray {
    DType dtype = DType::float32;
    Shape shape;
    /// Collective. Each rank names its own rows, which may be none or all.
    std::function<HostArray(IndexRange rows)> read;
};

inline IndexRange all_rows_of(const Shape& shape) {
    return {0, shape.empty() ? 1 : shape.front()};
}
/// The shape with another number of rows.
Shape with_rows(Shape shape, int64_t rows);
int64_t row_bytes_of(DType dtype, const Shape& shape);

/// Rank 0's array, which must outlive the result. On other ranks only its dtype and shape count.
ArrayParts parts_of(const HostArray& array, Communicator* ranks = nullptr);

/// Collective. Joins the parts on rank 0, and has it `use` them, as `on_first_rank` does.
void with_whole(const ArrayParts& parts, Communicator* ranks,
                const std::function<void(const HostArray&)>& use);

/// Collective. Rank 0 keeps its array, and sends each rank the rows that it reads.
UnreadArray held_by_first_rank(HostArray array, Communicator& ranks);

/// Throws unless the ranges, in any order, have each row of the shape exactly once.
void require_every_row(std::vector<IndexRange> ranges, const Shape& shape);

}  // namespace runnel
