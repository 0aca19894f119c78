#pragma once

#include <iosfwd>

#include "runnel/core/dtype.hpp"
#include "runnel/core/shape.hpp"

namespace runnel {

struct NpyHeader {
    /// NumPy's code for the element, without the byte order: "f4", "i8", "c16".
    std::string type;
    bool swapped_bytes = false;
    bool fortran_order = false;
    Shape shape;
};

/// Reads the header, and leaves `input` at the first element.
NpyHeader read_npy_header(std::istream& input);
void write_npy_header(std::ostream& output, std::string_view type, const Shape& shape);

}  // namespace runnel
