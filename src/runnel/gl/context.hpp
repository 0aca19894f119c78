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
    bool strict() const { return strict_; }

    /// Every entry into this layer starts here, so several contexts can take turns on a thread.
    void activate() const;
    bool try_activate() const noexcept;
    /// Takes a context of its own off this thread, until the next `activate`.
    void release() const noexcept;
    /// Binds what every draw of a kernel assumes.
    void bind_offscreen_state() const;
    /// Within a `Turn`, each comes before a binding there. The first makes the unit the active one.
    void use_texture_unit(int unit);
    void use_storage_slot(int slot);

    /// Activates the context and issues the barriers that a command with these accesses needs.
    void prepare(std::span<const Access> accesses);
    /// Throws a RunError if OpenGL has reported an error since the last check.
    void check(std::string_view doing);
    /// Starts the queued commands. Short submissions keep clear of driver watchdogs.
    void flush();
    /// Follows a launch that did `done` of the `most` work that one may, and flushes when the
    /// launches since the last flush have done as much together.
    void pace(double done, double most);
    /// Marks the end of the queued commands, and starts them.
    Fence place_fence();
    void wait_for(const Fence& fence);
    void finish();
    /// True once a check has found that the driver reset the device. Nothing works after that.
    bool lost() const { return lost_; }
    /// Called between the pieces of a long job, and while waiting. It throws to abandon the job.
    std::function<void()> between_pieces;

    /// Made when first needed, within a turn.
    Staging& staging();

    /// False only if the device is known not to.
    bool has_room_for(int64_t bytes) const;
    /// Counts an object and its memory, refusing one that the device is known not to hold.
    void add_object(int64_t bytes);
    void remove_object(int64_t bytes);
    int64_t live_objects() const { return live_objects_; }
    int64_t memory_in_use() const { return memory_in_use_; }
    int64_t peak_memory() const { return peak_memory_; }

private:
    friend class StateGuard;

    void start();
    void collect_debug_errors();
    void require_not_lost() const;

    std::string debug_errors_;
    /// Null for an adopted context.
    std::unique_ptr<EglContext> egl_;
    /// Of an adopted context, during a turn.
    std::unique_ptr<HostState> host_;
    std::unique_ptr<Staging> staging_;
    bool strict_;
    bool lost_ = false;
    double unflushed_share_ = 0;
    Capabilities capabilities_;
    HazardTracker hazards_;
    unsigned vertex_array_ = 0;
    unsigned framebuffer_ = 0;
    int64_t live_objects_ = 0;
    int64_t memory_in_use_ = 0;
    int64_t peak_memory_ = 0;
};

/// Whatever changes OpenGL's state does so during a turn. In an adopted context, the outermost one
/// sets the application's state aside, and puts it back at its end.
class StateGuard {
public:
    explicit StateGuard(Context& context);
    StateGuard(const StateGuard&) = delete;
    StateGuard& operator=(const StateGuard&) = delete;
    ~StateGuard();

private:
    /// Null unless this one has the state to put back.
    Context* borrower_ = nullptr;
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

private:
    std::shared_ptr<Context> context_;
    Destroy destroy_;
    int64_t bytes_;
    unsigned name_ = 0;
};

}  // namespace runnel::gl
