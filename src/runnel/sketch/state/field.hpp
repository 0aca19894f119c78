#pragma once

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel {

/// A field's memory. A pass writes the spare copy, which then takes the values' place.
class Field {
public:
    /// The field starts at zero. Cells that are arrays are never packed.
    Field(Device& device, FieldSpec spec, const Grid& grid, bool packed);

    const std::string& name() const { return spec_.name; }
    const FieldSpec& spec() const { return spec_; }
    const CellType& type() const { return spec_.type; }
    const Grid& grid() const { return grid_; }

    /// The values lie in NumPy's order, unless the cells are arrays. Then a line along x holds item
    /// 0 of all its cells, then item 1, and so on, so that neighbouring threads touch neighbouring
    /// words.
    const Array& values() const { return values_; }
    /// The values in NumPy's order, which takes a copy if the cells are arrays.
    Array ordered() const;
    /// Overwrites the values with these, which are in NumPy's order.
    void upload(const HostArray& ordered);
    /// The same, from the device and of any dtype. It throws if the field cannot hold a value.
    void copy_from(const Array& ordered);
    const Array& spare();
    /// The spare copy as a storage buffer, however the field is stored.
    const Array& draft();
    /// Copies the values into the draft, for a pass that changes only some cells.
    void fill_draft();
    void abandon_draft() { unpacked_.reset(); }
    /// The spare copy, or the draft, becomes the values, unless the field is frozen.
    void swap();
    /// Copies the values of a field of the same type and shape, packed or not.
    void continue_from(const Field& other);
    void drop_spares();

    /// Until `release` or `rewind`, no pass overwrites the present values, which may take a third
    /// copy. `rewind` goes back to them.
    void hold() { held_ = values_; }
    void release() { held_.reset(); }
    void rewind();

    /// A fresh copy of the last `rows` rows followed by the first `rows`, for a window that wraps.
    ArrayUse seam(int64_t rows);

    /// The field's starting values came from the user.
    bool given = false;
    /// What passes write to the field is dropped.
    bool frozen = false;
    /// Grows when a pass or the user changes the values. At 0, they are all still zero.
    int64_t version = 0;

private:
    Array allocate(bool packed) const;
    /// Copies values that lie as `values()` do, packed or not.
    void overwrite(const Array& stored);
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

}  // namespace runnel
