#pragma once

#include "runnel/io/arrays/array_builder.hpp"
#include "runnel/io/arrays/loaded_array.hpp"

namespace runnel {

/// An array in an open file, whose rows can be read apart from each other.
struct StoredArray {
    /// The dtype that it loads as, unless another is asked for.
    DType dtype = DType::float32;
    Shape shape;
    /// Fills a builder that has the shape of these rows, which are not empty.
    std::function<void(IndexRange rows, ArrayBuilder&)> fill;
    /// Things to tell the user.
    std::vector<std::string> notes;

    /// Reads some rows. Whether the values vanish in the dtype can be judged only from all of them.
    ArrayBuilder read(IndexRange rows, DType wanted) const {
        ArrayBuilder builder(wanted, with_rows(shape, rows.count), rows.first);
        if (!builder.bytes().empty()) fill(rows, builder);
        return builder;
    }

    LoadedArray load(const LoadOptions& options) const {
        return {read(all_rows_of(shape), options.dtype.value_or(dtype)).finish(),
                Content::array,
                {},
                notes};
    }
};

}  // namespace runnel
