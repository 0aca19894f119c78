#pragma once

#include <map>

#include "runnel/compute/alarms.hpp"
#include "runnel/compute/buffer_pool.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/compute/kernel.hpp"
#include "runnel/compute/program_cache.hpp"
#include "runnel/gl/timer.hpp"

namespace runnel {

/// The width and height, in texels, of a packed array of so many cells.
std::array<int, 2> packed_extent(int64_t cells);

/// Values for `#define`s at the top of a kernel.
using Defines = std::map<std::string, std::string>;

/// The inside of a Device, for the code that writes and launches kernels.
class Engine {
public:
    explicit Engine(const DeviceOptions& options);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    const std::shared_ptr<gl::Context>& context() const { return context_; }
    const gl::Capabilities& capabilities() const { return context_->capabilities(); }
    const gl::Limits& limits() const { return capabilities().limits; }
    bool strict() const { return context_->strict(); }
    /// The most that a window at any offset of an array may span.
    int64_t window_bytes() const;
    /// The most that one array may take, in a buffer or packed in cells of `cell_bytes`.
    int64_t largest_buffer_bytes() const;
    int64_t largest_packed_bytes(int64_t cell_bytes) const;

    /// An array in a storage buffer, with undefined contents.
    Array allocate(DType dtype, const Shape& shape);
    /// The same from the pool, to which its memory returns.
    Array allocate_pooled(DType dtype, const Shape& shape);
    /// An array packed in a texture, `components` elements to a cell, with undefined contents.
    Array allocate_packed(DType dtype, const Shape& shape, int components = 1);

    /// Defines the macros that tell compute/doubles.glsl of the driver's quirks.
    Kernel compile(Shader shader);
    /// One of the engine's kernels, by its path under shaders/; a `.frag` is a fragment shader.
    const Kernel& kernel(const std::string& path, const Defines& defines = {});
    /// A kernel that `generate` makes the first time that `key` is asked for.
    Kernel generated_kernel(const std::string& key, const std::function<Shader()>& generate);
    const std::filesystem::path& cache_folder() const { return programs_.folder(); }
    int compiled_programs() const { return programs_.compiled_count(); }

    gl::Timer make_timer() const { return gl::Timer(context_); }
    /// Starts the queued work; call it between the pieces of a long job.
    void flush() { context_->flush(); }
    /// Call it after a launch that did `done` of the `most` work that suits a driver's watchdog. It
    /// flushes before many small launches add up to a long submission.
    void pace(int64_t done, int64_t most) {
        context_->pace(static_cast<double>(done), static_cast<double>(most));
    }
    Alarms& alarms() { return alarms_; }
    BufferPool& pool() { return pool_; }

private:
    std::shared_ptr<gl::Context> context_;
    ProgramCache programs_;
    std::map<std::pair<std::string, Defines>, Kernel> engine_kernels_;
    std::unordered_map<std::string, Kernel> generated_kernels_;
    BufferPool pool_{context_};
    Alarms alarms_{context_};
};

}  // namespace runnel
