#pragma once

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel {

/// A field's memory. A pass writes the spare copy, which then takes the values' place.
class Field {
public:
    /// It starts at zero. Arrays are never packed.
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
    bool fits_one_block() const;

    /// In NumPy's order, unless the cells are arrays. Then a line along x holds item 0 of all its
    /// cells, then item 1, and so on, so that neighbouring threads touch neighbouring words.
    const Array& values() const { return values_; }
    /// The values in NumPy's order, which takes a copy if the cells are arrays.
    Array ordered() const;
    /// Overwrites the values with these, which are in NumPy's order.
    void upload(const HostArray& ordered);
    const Array& spare();
    /// The spare copy as a storage buffer, however the field is stored.
    const Array& draft();
    /// Copies the values into the draft, for a pass that changes only some cells.
    void fill_draft();
    void abandon_draft() { unpacked_.reset(); }
    /// The spare copy, or the draft, becomes the values, unless the field is frozen.
    void swap();
    /// Copies the values of a field like it, however they are stored.
    void continue_from(const Field& other);
    void drop_spares();

    /// Until `release` or `rewind`, no pass overwrites the present values, which may take a third
    /// copy. `rewind` goes back to them.
    void hold() { held_ = values_; }
    void release() { held_.reset(); }
    void rewind();

    /// A fresh copy of the last `rows` rows followed by the first `rows`, for a window that wraps.
    ArrayUse seam(int64_t rows);

    /// Its starting values came from the user.
    bool given = false;
    /// What passes write to it is dropped.
    bool frozen = false;
    /// Grows when a pass or the user changes its values. At 0, they are all still zero.
    int64_t version = 0;

private:
    Array allocate(bool packed) const;
    bool is_interleaved() const { return type().is_array && grid_.rank > 1; }

    Device* device_;
    FieldSpec spec_;
    Grid grid_;
    Array values_;
    std::optional<Array> spare_;
    std::optional<Array> held_;
    std::optional<Array> second_spare_;
    /// The draft of a packed field.
    std::optional<Array> unpacked_;
    std::optional<Array> seam_;
};

using Fields = std::vector<Field*>;

}  // namespace runnel
