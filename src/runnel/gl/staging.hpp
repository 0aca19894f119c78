#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runnel/core/copy_crew.hpp"
#include "runnel/gl/capabilities.hpp"

namespace runnel::gl {

class Context;

/// How a device's transfers use pinned memory.
struct StagingPlan {
    static constexpr int64_t slots = 8;
    int64_t slot_bytes = 0;
    /// The max number of threads that fill or empty a slot.
    int max_threads = 0;
    /// A scalar is taken as soon as it shows in the mapped memory, ahead of its fence.
    bool watches_scalars = false;
};

StagingPlan plan_staging(const Capabilities& device);

/// Gives a new buffer its storage, in host memory that stays mapped at the address returned.
std::byte* give_pinned_memory(Context& context, unsigned buffer, int64_t bytes);

/// A buffer in host memory that stays mapped.
class PinnedBuffer {
public:
    PinnedBuffer(Context& context, int64_t bytes);
    PinnedBuffer(const PinnedBuffer&) = delete;
    PinnedBuffer& operator=(const PinnedBuffer&) = delete;
    ~PinnedBuffer();

    unsigned name() const { return buffer_; }
    std::byte* data() const { return mapped_; }

private:
    Context& context_;
    unsigned buffer_ = 0;
    std::byte* mapped_ = nullptr;
};

/// A ring of pinned host memory that large transfers pass through. The device copies one slot while
/// the host's cores fill or empty another. Use it under a `StateGuard`, after the barriers.
class Staging {
public:
    /// Smaller transfers do not repay the cost of pinning memory.
    static constexpr int64_t min_bytes = int64_t{16} << 20;

    explicit Staging(Context& context);

    int64_t bytes() const { return StagingPlan::slots * plan_.slot_bytes; }

    void upload(unsigned buffer, int64_t offset, std::span<const std::byte> data);
    void download(unsigned buffer, int64_t offset, std::span<std::byte> data);

private:
    int64_t slot_start(int64_t piece) const;
    template <typename Bytes>
    Bytes piece_of(Bytes data, int64_t piece) const;

    Context& context_;
    StagingPlan plan_;
    CopyCrew crew_;
    PinnedBuffer pinned_;
};

/// Pinned host memory for small downloads. They then wait for the device once, where
/// glGetBufferSubData behind a fence waits twice. Use it like `Staging`.
class Readback {
public:
    static constexpr int64_t max_bytes = int64_t{64} << 10;

    explicit Readback(Context& context);

    /// Reads the buffer that is bound to GL_COPY_WRITE_BUFFER.
    void download(int64_t offset, std::span<std::byte> data);

private:
    bool has_arrived_early(size_t bytes) const;

    Context& context_;
    PinnedBuffer pinned_;
    bool watches_scalars_;
    bool is_copying_ = false;
};

}  // namespace runnel::gl
