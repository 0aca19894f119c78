#pragma once

#include <unordered_set>

#include "runnel/compute/constant_cache.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/compute/device_errors.hpp"
#include "runnel/compute/device_limits.hpp"
#include "runnel/compute/kernel_source.hpp"
#include "runnel/compute/launch_budget.hpp"
#include "runnel/compute/launch_cache.hpp"
#include "runnel/compute/memory_pool.hpp"
#include "runnel/compute/program_cache.hpp"
#include "runnel/gl/timer.hpp"

namespace runnel {

/// The internals of a Device, for the code that compiles and launches kernels.
class Engine {
public:
    explicit Engine(const DeviceOptions& options);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    const std::shared_ptr<gl::Context>& context() const { return context_; }
    const gl::Capabilities& capabilities() const { return context_->capabilities(); }
    const gl::Limits& limits() const { return capabilities().limits; }
    bool strict() const { return context_->strict(); }
    int64_t window_bytes() const { return runnel::window_bytes(capabilities()); }

    /// An array in a storage buffer, with undefined contents.
    Array allocate(DType dtype, const Shape& shape);
    /// Like `allocate`, but the buffer comes from the pool and returns to it.
    Array allocate_pooled(DType dtype, const Shape& shape);
    /// An array packed in a texture, `components` elements to a cell, with undefined contents.
    Array allocate_packed(DType dtype, const Shape& shape, int components = 1);

    /// Compiles a shader for this device, or takes the program from the `ProgramCache`.
    Kernel compile(Shader shader);
    /// The kernel known by `key`. Only if it is not cached is `generate` called for its source.
    Kernel cached_kernel(const std::string& key, const std::function<Shader()>& generate);
    /// The cached kernel of one template under shaders/, with its slots filled.
    Kernel kernel(const std::string& path, const Slots& slots = {});
    const std::filesystem::path& cache_folder() const { return programs_.folder(); }
    /// How many kernels `compile` has made, whether or not their programs were cached.
    int64_t kernels_made() const { return kernels_made_; }
    int compiled_programs() const { return programs_.compiled_count(); }

    gl::Timer make_timer() const { return gl::Timer(context_); }
    /// Submits the queued work now.
    void flush() { context_->flush(); }
    /// Call this after a launch of this cost, so that short launches do not add up to a submission
    /// that is over the watchdog budget. The functions in launcher.hpp do.
    void pace(const Cost& cost) { context_->pace(budget_share(capabilities(), cost)); }
    /// The errors of ops, which the next wait for the device throws.
    DeviceErrors& errors() { return errors_; }
    LaunchCache& launch_cache() { return launch_cache_; }
    MemoryPool& pool() { return pool_; }
    ConstantCache& constants() { return constants_; }
    /// True while `RepeatedWork` runs again. An op should then not wait for the device only to
    /// check its input.
    bool is_repeating() const { return repetitions_ > 0; }
    /// The arrays whose arithmetic is put off, oldest first; see ops/array/ndarray.cpp.
    std::vector<std::weak_ptr<void>>& pending_arrays() { return pending_arrays_; }
    /// The places in a program that take a value which a loop carries; see the same file.
    std::unordered_set<uint64_t>& carried_operands() { return carried_operands_; }
    /// The compiled sketches that ops keep between calls; see library/op_catalog.cpp.
    std::shared_ptr<void>& kept_runs() { return kept_runs_; }

private:
    friend class RepeatedWork;

    std::shared_ptr<gl::Context> context_;
    ProgramCache programs_;
    std::unordered_map<std::string, Kernel> kernels_;
    int64_t kernels_made_ = 0;
    LaunchCache launch_cache_;
    MemoryPool pool_{context_};
    ConstantCache constants_;
    int repetitions_ = 0;
    DeviceErrors errors_{context_};
    std::vector<std::weak_ptr<void>> pending_arrays_;
    std::unordered_set<uint64_t> carried_operands_;
    /// Declared last, since the runs use the other members until they are destroyed.
    std::shared_ptr<void> kept_runs_;
};

}  // namespace runnel
