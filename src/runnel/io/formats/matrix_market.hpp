#pragma once

#include <iosfwd>

#include "runnel/io/arrays/array_builder.hpp"
#include "runnel/io/arrays/loaded_array.hpp"

namespace runnel {

struct MatrixEntry {
    /// The row and column count from 0.
    int32_t row;
    int32_t column;
    /// The value's parts. A `Number` would make an entry half as large again.
    double imaginary;
    long double real;

    /// Stores the value at this index, or throws if the array's dtype cannot hold it.
    void store_in(ArrayBuilder& array, int64_t index) const;
    /// The row and column as text for messages, counting from 1 as the file does.
    std::string place() const;
};

struct MatrixEntries {
    int64_t rows = 0;
    int64_t columns = 0;
    /// The dtype for the file's kind of values.
    DType dtype = DType::float64;
    /// Sorted by row and column, without duplicates, and with both halves of a symmetric matrix.
    std::vector<MatrixEntry> entries;
};

MatrixEntries read_matrix_entries(std::istream& input);
/// Reads a Matrix Market file into a dense array.
LoadedArray read_matrix_market(std::istream& input, const LoadOptions& options);
/// Writes the dense ("array") format. An array of one axis becomes a column.
void write_matrix_market(std::ostream& output, const HostArray& array);

}  // namespace runnel
