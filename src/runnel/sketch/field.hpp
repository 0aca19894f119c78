#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/sketch/grid.hpp"

namespace runnel {

/// A field's memory. A pass writes the spare copy, which then takes the values' place.
class Field {
public:
    /// It starts at zero.
    Field(Device& device, FieldSpec spec, const Grid& grid, bool packed);

    const std::string& name() const { return spec_.name; }
    const FieldSpec& spec() const { return spec_; }
    const CellType& type() const { return spec_.type; }
    const Grid& grid() const { return grid_; }
    int64_t row_elements() const { return grid_.row_cells() * type().components; }
    /// How many rows one storage block can hold.
    int64_t rows_per_window() const;
    /// It is too large for one storage block, so kernels see it a range of rows at a time.
    bool windowed() const;

    const Array& values() const { return values_; }
    const Array& spare();
    void swap();
    /// Takes the values of a field like it, however they are stored. The other must not be written
    /// again.
    void continue_from(const Field& other);
    void drop_spare() { spare_.reset(); }

    /// A fresh copy of the last `rows` rows followed by the first `rows`, for a window that wraps.
    ArrayUse seam(int64_t rows);

    /// Its starting values came from the user.
    bool given = false;

private:
    Array allocate(bool packed) const;

    Device* device_;
    FieldSpec spec_;
    Grid grid_;
    Array values_;
    std::optional<Array> spare_;
    std::optional<Array> seam_;
};

using Fields = std::vector<Field*>;

}  // namespace runnel
