#pragma once

#include <complex>
#include <iosfwd>

#include "runnel/io/arrays/loaded_array.hpp"

namespace runnel {

struct MatrixEntry {
    /// The row and column count from 0.
    int32_t row;
    int32_t column;
    std::complex<double> value;

    /// The row and column as text for messages, counting from 1 as the file does.
    std::string place() const;
};

struct MatrixEntries {
    int64_t rows = 0;
    int64_t columns = 0;
    /// The dtype that is nearest to the file's own.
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
