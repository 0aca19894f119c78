#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runnel/gl/capabilities.hpp"
#include "runnel/gl/egl_context.hpp"
#include "runnel/gl/hazards.hpp"

namespace runnel::gl {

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
    bool try_activate() const noexcept { return !egl_ || egl_->make_current(); }
    /// Binds what every draw of a kernel assumes.
    void bind_offscreen_state() const;

    /// Activates the context and issues the barriers that a command with these accesses needs.
    void prepare(std::span<const Access> accesses);
    /// Throws a RunError if OpenGL has reported an error since the last check.
    void check(std::string_view doing);
    /// Starts the queued commands. Short submissions keep clear of driver watchdogs.
    void flush() const;
    void finish();

    /// False only if the device is known not to.
    bool has_room_for(int64_t bytes) const;
    /// Counts an object and its memory, refusing one that the device is known not to hold.
    void add_object(int64_t bytes);
    void remove_object(int64_t bytes);
    int64_t live_objects() const { return live_objects_; }
    int64_t memory_in_use() const { return memory_in_use_; }
    int64_t peak_memory() const { return peak_memory_; }

private:
    void start();

    std::string debug_errors_;
    /// Nothing for an adopted context.
    std::optional<EglContext> egl_;
    bool strict_;
    Capabilities capabilities_;
    HazardTracker hazards_;
    unsigned vertex_array_ = 0;
    unsigned framebuffer_ = 0;
    int64_t live_objects_ = 0;
    int64_t memory_in_use_ = 0;
    int64_t peak_memory_ = 0;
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
