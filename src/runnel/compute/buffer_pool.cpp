#include "runnel/compute/buffer_pool.hpp"

#include <algorithm>
#include <bit>

#include "runnel/core/shape.hpp"

namespace runnel {
namespace {

constexpr size_t max_idle_buffers = 256;

/// Small sizes round up to a power of two, and large ones by at most a thirty-second.
int64_t size_class(int64_t bytes) {
    constexpr int64_t max_small_bytes = int64_t{1} << 18;
    const auto ceiling = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(bytes)));
    return bytes <= max_small_bytes ? std::max<int64_t>(ceiling, 256)
                                    : round_up(bytes, ceiling / 64);
}

}  // namespace

void BufferPool::Shelf::put_back(std::unique_ptr<gl::Buffer> buffer) {
    used_bytes -= buffer->bytes();
    idle_bytes += buffer->bytes();
    idle.push_back(std::move(buffer));
    while (idle.size() > max_idle_buffers || idle_bytes > 2 * peak) {
        idle_bytes -= idle.front()->bytes();
        idle.pop_front();
    }
}

std::shared_ptr<gl::Buffer> BufferPool::take(int64_t bytes, int64_t max_bytes) {
    bytes = std::min(size_class(bytes), max_bytes);
    std::unique_ptr<gl::Buffer> buffer;
    const auto found = std::ranges::find_if(
        shelf_->idle, [&](const auto& idle) { return idle->bytes() == bytes; });
    if (found != shelf_->idle.end()) {
        buffer = std::move(*found);
        shelf_->idle.erase(found);
        shelf_->idle_bytes -= bytes;
        buffer->poison_if_strict();
    } else {
        if (!context_->has_room_for(bytes)) release();
        buffer = std::make_unique<gl::Buffer>(context_, bytes);
        ++buffers_made_;
    }
    shelf_->used_bytes += bytes;
    shelf_->peak = std::max(shelf_->peak, shelf_->used_bytes);
    return {buffer.release(), [weak = std::weak_ptr(shelf_)](gl::Buffer* returned) {
                std::unique_ptr<gl::Buffer> owned(returned);
                if (const auto shelf = weak.lock()) shelf->put_back(std::move(owned));
            }};
}

void BufferPool::release() {
    shelf_->idle.clear();
    shelf_->idle_bytes = 0;
    shelf_->peak = shelf_->used_bytes;
}

}  // namespace runnel
