#pragma once

#include <list>

#include "runnel/gl/memory.hpp"

namespace runnel {

/// Recycles buffers by size, because creating a large buffer takes longer than most kernels.
class BufferPool {
public:
    explicit BufferPool(std::shared_ptr<gl::Context> context) : context_(std::move(context)) {}

    /// A buffer of at least `bytes`, and at most `max_bytes`. Sizes are rounded up, so that arrays
    /// whose lengths keep changing still find idle buffers.
    std::shared_ptr<gl::Buffer> take(int64_t bytes, int64_t max_bytes);
    /// Frees the idle buffers.
    void release();

    /// The peak bytes in use since the last `release`. At most twice that is kept idle.
    int64_t peak_bytes() const { return shelf_->peak; }
    int64_t buffers_made() const { return buffers_made_; }

private:
    /// The state that buffers return to. It is shared, since they may outlive the pool.
    struct Shelf {
        /// The buffers waiting for reuse, oldest first.
        std::list<std::unique_ptr<gl::Buffer>> idle;
        int64_t idle_bytes = 0;
        int64_t used_bytes = 0;
        int64_t peak = 0;

        void put_back(std::unique_ptr<gl::Buffer> buffer);
    };

    std::shared_ptr<gl::Context> context_;
    std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
    int64_t buffers_made_ = 0;
};

}  // namespace runnel
