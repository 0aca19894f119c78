#pragma once

#include <cstddef>

#include "runnel/gl/context.hpp"

namespace runnel::gl {

/// Creates a texture object with no storage yet, and counts `bytes` of memory for it.
Handle new_texture(const std::shared_ptr<Context>& context, int64_t bytes);

class Buffer {
public:
    /// The contents are undefined. A strict context fills them with NaN.
    Buffer(const std::shared_ptr<Context>& context, int64_t bytes);
    /// Where a buffer for messages lies.
    enum class Place {
        /// In host memory that stays mapped. It needs `Features::pins_memory`.
        host,
        /// In OpenGL's own memory, which a driver can fill while unrelated kernels run.
        device
    };

    Buffer(const std::shared_ptr<Context>& context, int64_t bytes, Place place);
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer();

    int64_t bytes() const { return handle_.bytes() + bytes_on_host_; }
    const Handle& handle() const { return handle_; }
    AccessHistory& history() { return history_; }
    /// Null unless the buffer is on the host. What kernels store shows here after a fence.
    std::byte* mapped() const { return mapped_; }

    void fill(uint32_t word);
    void poison_if_strict();
    void write(int64_t offset, std::span<const std::byte> data);
    void read(int64_t offset, std::span<std::byte> data);
    /// Exchanges the memory of two buffers of one context. Queued commands keep what they bound.
    void swap(Buffer& other) noexcept;

private:
    void bind_for_update(bool stores = false);
    bool needs_staging(int64_t bytes) const;

    Handle handle_;
    AccessHistory history_;
    bool imported_ = false;
    /// Transfers never pass through the staging ring, which waits for all queued work.
    bool is_direct_ = false;
    std::byte* mapped_ = nullptr;
    int64_t bytes_on_host_ = 0;
};

/// An RGBA32UI array texture. Integer texels keep the bits of every element type.
class Texture {
public:
    /// The contents are undefined. A strict context fills them with NaN.
    Texture(const std::shared_ptr<Context>& context, int width, int height, int layers);

    int width() const { return width_; }
    int height() const { return height_; }
    int layers() const { return layers_; }
    const Handle& handle() const { return handle_; }
    AccessHistory& history() { return history_; }

    void fill(uint32_t word);
    void poison_if_strict();

private:
    Handle handle_;
    int width_;
    int height_;
    int layers_;
    AccessHistory history_;
};

}  // namespace runnel::gl
