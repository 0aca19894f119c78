#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "runnel/gl/capabilities.hpp"
#include "runnel/gl/hazards.hpp"

namespace runnel::gl {

class EglContext;
class HostState;
class Readback;
class Staging;

/// A point in the queue of commands.
using Fence = std::shared_ptr<void>;

/// Finds an OpenGL function by name, as `glfwGetProcAddress` does.
using Loader = void (*(*)(const char* name))();

/// One OpenGL context, and the bookkeeping that its objects share. Use it from one thread.
class Context {
public:
    Context(int device_index, bool strict);
    /// Adopts the thread's current context, which must stay current while this one lives.
    Context(Loader loader, bool strict);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    const Capabilities& capabilities() const { return capabilities_; }
    bool strict() const { return capabilities_.strict; }

    /// Makes the context current. Every entry into this layer calls it, so several contexts can
    /// share a thread.
    void activate() const;
    bool try_activate() const noexcept;
    /// Detaches the context from this thread until the next `activate`, unless it is adopted.
    void release() const noexcept;
    /// Binds the vertex array and framebuffer that kernels draw with.
    void bind_offscreen_state() const;
    /// Call these under a `StateGuard` before binding to a unit or slot, so that the application's
    /// binding is saved. `use_texture_unit` also makes the unit active.
    void use_texture_unit(int unit);
    void use_storage_slot(int slot);

    /// Issues the barriers that a command with these accesses needs. Needs a `StateGuard`.
    void prepare(std::span<const Access> accesses);
    /// Dispatches the bound program, now or with `holds_dispatches` at the next `activate`.
    void dispatch(const std::array<int64_t, 3>& groups);
    /// The driver spends longer on a dispatch than Runnel does on a small call. A thread that
    /// serves another sets this, to answer first, and then calls `issue_held_dispatch`.
    bool holds_dispatches = false;
    void issue_held_dispatch() const noexcept;
    /// Throws a RunError if OpenGL has reported an error since the last check.
    void check(std::string_view doing);
    /// Submits the queued commands to the device.
    void flush();
    /// Call this after a launch that used `share` of the watchdog budget. It flushes if another
    /// such launch would take the unsubmitted work over the budget.
    void pace(double share);
    /// Puts a fence after the queued commands, and submits them.
    Fence place_fence();
    void wait_for(const Fence& fence);
    /// A fence, and the number of the last command before it.
    using Milestone = std::pair<Fence, uint64_t>;
    Milestone place_milestone() { return {place_fence(), hazards_.last_command()}; }
    /// As `finish`, but only for the commands before the milestone.
    void finish(const Milestone& milestone);
    void finish();
    /// True if a command has used the resource since the last `finish`.
    bool may_be_in_use(const AccessHistory& history) const { return history.used > finished_; }
    /// True once a check has found that the driver reset the device. Nothing works after that.
    bool lost() const { return lost_; }
    /// Called after each flush and while waiting. It may throw to abandon a long job.
    std::function<void()> between_pieces;

    /// The pinned memory for large transfers, and for small downloads. Each is allocated on first
    /// use, and needs a `StateGuard`.
    Staging& staging();
    Readback& readback();
    /// The size of the ring that large transfers have passed through; 0 if none has.
    int64_t staging_bytes() const;

    /// Whether `bytes` more would fit in device memory. True if the memory's size is unknown.
    bool has_room_for(int64_t bytes) const;
    /// Counts a new object and its memory. Throws an InputError if it is known not to fit.
    void add_object(int64_t bytes);
    void remove_object(int64_t bytes);
    /// Call this for each dispatch or draw.
    void count_launch() { ++launches_; }
    int64_t launches() const { return launches_; }
    /// Call this for a wait for the device that does not go through `finish`.
    void count_wait() { ++waits_; }
    /// How often the host has waited for results or for a buffer. Timers' waits are left out.
    int64_t waits() const { return waits_; }
    /// How many buffers and textures have been made.
    int64_t allocations() const { return allocations_; }
    int64_t live_objects() const { return live_objects_; }
    int64_t memory_in_use() const { return memory_in_use_; }
    int64_t peak_memory() const { return peak_memory_; }

private:
    friend class SideBySide;
    friend class StateGuard;

    void start(bool strict);
    void collect_debug_errors();
    void require_not_lost() const;

    std::string debug_errors_;
    /// The context that Runnel created; null for an adopted one.
    std::unique_ptr<EglContext> egl_;
    /// The application's saved state, while a `StateGuard` is alive in an adopted context.
    std::unique_ptr<HostState> host_;
    std::unique_ptr<Staging> staging_;
    std::unique_ptr<Readback> readback_;
    mutable std::optional<std::array<int64_t, 3>> held_dispatch_;
    int guards_ = 0;
    bool lost_ = false;
    double unflushed_share_ = 0;
    Capabilities capabilities_;
    HazardTracker hazards_;
    uint64_t finished_ = 0;
    unsigned vertex_array_ = 0;
    unsigned framebuffer_ = 0;
    int64_t launches_ = 0;
    int64_t waits_ = 0;
    int64_t allocations_ = 0;
    int64_t live_objects_ = 0;
    int64_t memory_in_use_ = 0;
    int64_t peak_memory_ = 0;
};

/// Hold one of these while changing OpenGL state. In an adopted context, the outermost guard saves
/// the application's state, and restores it when destroyed. Nested guards cost next to nothing, so
/// one around many launches makes each cheaper.
class StateGuard {
public:
    explicit StateGuard(Context& context);
    StateGuard(StateGuard&& other) noexcept;
    StateGuard& operator=(StateGuard&&) = delete;
    ~StateGuard();

private:
    /// Null once the guard has been moved from.
    Context* context_;
};

/// While one of these lives, launches wait for all that came before it, but not for each other, so
/// the device may run them at once. None of them may touch bytes that another writes, except by
/// atomics. Needs a `StateGuard`.
class SideBySide {
public:
    explicit SideBySide(Context& context);
    SideBySide(const SideBySide&) = delete;
    SideBySide& operator=(const SideBySide&) = delete;
    ~SideBySide() { context_.hazards_.end_side_by_side(); }

private:
    Context& context_;
};

/// Owns one OpenGL object name, with its share of device memory, and keeps its context alive.
class Handle {
public:
    using Create = unsigned (*)();
    using Destroy = void (*)(unsigned);

    Handle(std::shared_ptr<Context> context, Create create, Destroy destroy, int64_t bytes = 0);
    Handle(Handle&&) noexcept = default;
    Handle& operator=(Handle&&) = delete;
    ~Handle();

    unsigned name() const { return name_; }
    Context& context() const { return *context_; }
    int64_t bytes() const { return bytes_; }
    /// Exchanges the objects of two handles of the same kind and context.
    void swap(Handle& other) noexcept;

private:
    std::shared_ptr<Context> context_;
    Destroy destroy_;
    int64_t bytes_;
    unsigned name_ = 0;
};

}  // namespace runnel::gl
