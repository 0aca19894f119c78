#pragma once

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/model/split.hpp"
#include "runnel/sketch/state/field_pool.hpp"

namespace runnel {

/// One copy of a field as kernels see it. While it is held, no pass overwrites it.
struct FieldCopy {
    FieldPool::Memory memory;
    /// Where row 0 lies, in memory that has slack.
    int64_t first_row = 0;
};

/// As in FieldLayout.
struct FieldStorage {
    bool half = false;
    int64_t slack_rows = 0;
    std::shared_ptr<FieldPool> pool = std::make_shared<FieldPool>();
    Partition partition;
};

/// A field's memory. A pass writes a draft, which then takes the values' place.
class Field {
public:
    /// The field starts at zero.
    Field(Device& device, FieldSpec spec, const Grid& grid, bool packed, FieldStorage storage = {});

    const std::string& name() const { return spec_.name; }
    const FieldSpec& spec() const { return spec_; }
    const CellType& type() const { return spec_.type; }
    /// The cells that this rank has, which are all that its other functions take and give.
    const Grid& grid() const { return grid_; }
    const Partition& partition() const { return storage_.partition; }
    /// The cells of all the ranks.
    Grid whole_grid() const;
    bool is_half() const { return storage_.half; }

    /// The values lie in NumPy's order, unless the cells are arrays. Then a line along x holds item
    /// 0 of all its cells, then item 1, and so on, so that neighbouring threads touch neighbouring
    /// words. It takes a copy if the field has half storage or slack.
    Array values() const;
    /// The values in NumPy's order, which takes a copy if the cells are arrays.
    Array ordered() const;
    /// The same on the host. It and `upload` convert a slab at a time, since a field that fills the
    /// device leaves no room for a copy.
    HostArray download() const;
    /// Overwrites the values with these, which are in NumPy's order.
    void upload(const HostArray& ordered);
    /// The same without checking that halves can hold them. That is judged over all the slabs, of
    /// which one may have only a vanishing tail.
    void upload_slab(const HostArray& ordered);
    /// As `upload`, from an array of the `whole_grid`.
    void upload_own_rows(const HostArray& whole);
    /// As `upload`, from the device and of any dtype. It throws if the field cannot hold a value.
    void copy_from(const Array& ordered);
    /// Copies the values of a field of the same type and shape, however it is stored.
    void continue_from(const Field& other);
    /// A copy of `values()` in a buffer of its own, and the call that puts such a copy back.
    Array copy_of_values() const;
    void set_values(const Array& copy);
    void clear();

    const FieldCopy& stored() const { return values_; }
    /// Makes a copy that this field had, or got from `new_copy`, its values.
    void restore(FieldCopy copy);
    /// Memory for the field, with undefined contents.
    FieldCopy new_copy() const;
    /// Where one of the field's copies has a row of the `whole_grid`, in bytes.
    int64_t place_of_row(const FieldCopy& copy, int64_t row) const;
    /// Binds some such rows, from the start of the word that has the first.
    ArrayUse rows_of(const FieldCopy& copy, IndexRange rows, bool written) const;

    /// The draft, stored as the values are. It is a new copy, unless one of the next three chose
    /// it.
    const FieldCopy& spare();
    /// The draft is the source's present values.
    void share(const Field& source) { draft_ = source.values_; }
    /// The draft is the memory of the donor's values, if nothing else needs those.
    void write_over(const Field& donor);
    /// The draft starts at this row, and is in the values' own memory if that is the other end of
    /// it and nothing else needs them.
    void stream_to(int64_t first_row);
    /// The draft as a storage buffer of the field's own dtype, however the field is stored.
    const Array& draft();
    /// Copies the values into the draft, for a pass that changes only some cells.
    void fill_draft();
    void abandon_draft();
    /// The draft becomes the values, unless the field is frozen.
    void swap();

    /// The field's starting values came from the user.
    bool given = false;
    /// What passes write to the field is dropped.
    bool frozen = false;
    /// Grows when a pass or the user changes the values. At 0, they are all still zero.
    int64_t version = 0;

private:
    bool is_interleaved() const { return type().is_array && grid_.rank > 1; }
    bool may_overwrite() const { return !frozen && FieldPool::is_exclusive(values_.memory); }
    int64_t row_elements() const { return grid_.row_cells() * type().components; }
    int64_t row_bytes() const { return grid_.row_cells() * type().bytes(); }
    bool needs_converting() const { return is_interleaved() || is_half(); }
    IndexRange all_rows() const { return {0, grid_.rows()}; }
    std::vector<IndexRange> slabs() const;
    /// The shape of so many rows of `values()`.
    Shape stored_shape(int64_t rows) const;
    Array values_of(IndexRange rows) const;
    /// Turns rows that lie as `values()` do into NumPy's order, and back.
    Array reordered(const Array& rows) const;
    /// Gives the field memory of its own, whose contents are then undefined.
    void unshare();
    /// Stores values that lie as `values()` do, packed or not, from this row of one of the copies.
    void store(const Array& values, FieldCopy& copy, int64_t first_row = 0) const;

    Device* device_;
    FieldSpec spec_;
    Grid grid_;
    bool packed_;
    FieldStorage storage_;
    /// The shape of a copy's memory, with the slack.
    Shape memory_shape_;
    FieldCopy values_;
    FieldCopy draft_;
    /// What `draft` gives for a field that is packed or has half storage.
    FieldPool::Memory plain_draft_;
};

}  // namespace runnel
