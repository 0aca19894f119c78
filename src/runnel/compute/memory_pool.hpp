#pragma once

#include <vector>

#include "runnel/gl/image.hpp"
#include "runnel/gl/memory.hpp"

namespace runnel {

/// Recycles device memory by size, because making or freeing a large buffer takes longer than most
/// kernels. Idle buffers are kept up to a limit, and idle textures only under a `Reservation`.
class MemoryPool {
public:
    class Reservation;

    explicit MemoryPool(std::shared_ptr<gl::Context> context);

    /// A buffer of at least `bytes`, and at most `max_bytes`. Sizes are rounded up, so that arrays
    /// whose lengths keep changing still find idle buffers.
    std::shared_ptr<gl::Buffer> take_buffer(int64_t bytes, int64_t max_bytes);
    std::shared_ptr<gl::Texture> take_texture(int width, int height, int layers);
    /// An image of one channel, with the default sampling.
    std::shared_ptr<gl::Image> take_image(int width, int height);
    /// Frees all that is idle, reserved or not.
    void release();

    /// Whether a buffer of either size can serve where the pool would give the other.
    static bool are_alike(int64_t bytes, int64_t other_bytes);

    /// The peak bytes of buffers in use since the last `release`. At most twice that is kept idle,
    /// apart from what is reserved.
    int64_t peak_bytes() const;
    int64_t buffers_made() const { return buffers_made_; }

private:
    /// What objects must have in common to stand in for each other. A buffer has no width, and an
    /// image no layers.
    struct Kind {
        int64_t rounded_bytes = 0;
        int width = 0;
        int height = 0;
        int layers = 0;

        bool is_buffer() const { return width == 0; }
        bool operator==(const Kind&) const = default;
    };
    struct Shelf;

    template <typename Object, typename Make>
    std::shared_ptr<Object> take(const Kind& kind, int64_t min_bytes, const Make& make);

    std::shared_ptr<gl::Context> context_;
    /// The state that objects return to. It is shared, since they may outlive the pool.
    std::shared_ptr<Shelf> shelf_;
    int64_t buffers_made_ = 0;
};

/// While this lives, the pool keeps idle objects of every kind that was taken between the last
/// `begin` and `end`, whatever its limits. Work that repeats then finds all its memory again.
class MemoryPool::Reservation {
public:
    explicit Reservation(MemoryPool& pool);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

    void begin();
    void end();

private:
    friend struct Shelf;

    std::shared_ptr<Shelf> shelf_;
    bool is_recording_ = false;
    std::vector<Kind> earlier_;
    std::vector<Kind> latest_;
};

}  // namespace runnel
