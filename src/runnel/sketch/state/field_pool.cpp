#include "runnel/sketch/state/field_pool.hpp"

#include "runnel/compute/engine.hpp"

namespace runnel {

bool FieldPool::Entry::is_free_for(DType dtype, const Shape& shape, int components) const {
    return memory.use_count() == 1 && packed_components == components && memory->dtype() == dtype &&
           memory->shape() == shape;
}

FieldPool::Memory FieldPool::take(Device& device, DType dtype, const Shape& shape,
                                  int packed_components) {
    for (const Entry& entry : entries_) {
        if (entry.is_free_for(dtype, shape, packed_components)) return entry.memory;
    }
    return adopt(packed_components > 0
                     ? device.engine().allocate_packed(dtype, shape, packed_components)
                     : device.allocate(dtype, shape),
                 packed_components);
}

FieldPool::Memory FieldPool::adopt(Array array, int packed_components) {
    std::erase_if(entries_, [&](const Entry& entry) {
        return entry.is_free_for(array.dtype(), array.shape(), packed_components);
    });
    entries_.push_back({std::make_shared<const Array>(std::move(array)), packed_components});
    return entries_.back().memory;
}

void FieldPool::drop_unused() {
    std::erase_if(entries_, [](const Entry& entry) { return entry.memory.use_count() == 1; });
}

}  // namespace runnel
