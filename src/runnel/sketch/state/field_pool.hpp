#pragma once

#include <vector>

#include "runnel/compute/device.hpp"

namespace runnel {

/// The memory of one simulation's fields. A field lets go of its old values when a pass has written
/// new ones, and the next field of that size that needs a spare takes them. So steps allocate
/// nothing once each pass has run.
class FieldPool {
public:
    /// Several fields may hold one, if they have the same values.
    using Memory = std::shared_ptr<const Array>;

    /// Memory that nothing holds, with undefined contents. `packed_components` is 0 for a buffer.
    Memory take(Device& device, DType dtype, const Shape& shape, int packed_components);
    /// Adds an array that nothing else will write, in place of the unused ones like it.
    Memory adopt(Array array, int packed_components);
    void drop_unused();

    /// The caller's is the only hold on it, so it may be overwritten.
    static bool is_exclusive(const Memory& memory) { return memory.use_count() == 2; }

private:
    struct Entry {
        Memory memory;
        int packed_components;

        bool is_free_for(DType dtype, const Shape& shape, int components) const;
    };

    std::vector<Entry> entries_;
};

}  // namespace runnel
