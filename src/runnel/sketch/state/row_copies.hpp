#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/sketch/binding/bound_pass.hpp"

namespace runnel {

/// Where some rows start. In a field or a seam they have all their items.
struct RowsAt {
    Array array;
    int64_t byte = 0;
    bool is_message = false;
};

struct RowCopy {
    RowsAt from;
    RowsAt to;
    int64_t rows = 0;
    ItemSet items = 0;
};

/// Queues copies of a field's rows. None may read what another writes.
void copy_rows(Device& device, const FieldLayout& field, std::span<const RowCopy> copies);

}  // namespace runnel
