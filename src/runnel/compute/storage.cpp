#include "runnel/compute/storage.hpp"

#include "runnel/compute/memory_pool.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {

void require_buffer(const Array& array) {
    if (array.packed())
        throw_input_error("the array is packed in a texture, where a storage buffer is needed");
}

gl::Buffer& buffer_of(const Array& array) {
    require_buffer(array);
    return *static_cast<gl::Buffer*>(Storage::memory_of(array));
}

gl::Texture& texture_of(const Array& array) {
    if (!array.packed())
        throw_input_error("the array is in a storage buffer, where a packed texture is needed");
    return *static_cast<gl::Texture*>(Storage::memory_of(array));
}

bool try_move_elements(const Array& from, const Array& to) {
    if (from.packed() || to.packed() || from.is_shared() || from.dtype() != to.dtype() ||
        from.size() != to.size())
        return false;
    gl::Buffer& source = buffer_of(from);
    gl::Buffer& target = buffer_of(to);
    if (&source.handle().context() != &target.handle().context() ||
        !MemoryPool::are_alike(source.bytes(), target.bytes()))
        return false;
    target.swap(source);
    return true;
}

}  // namespace runnel
