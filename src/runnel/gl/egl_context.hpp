#pragma once

namespace runnel::gl {

/// How many devices EGL lists. Not all of them need be usable.
int egl_device_count();

/// A windowless OpenGL 4.3 core context on one EGL device. EGL itself is loaded at run time.
class EglContext {
public:
    /// Throws a RunError that says which step failed.
    EglContext(int device_index, bool debug);
    ~EglContext();
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;

    /// False if the context is current on another thread, or lost.
    bool make_current() const noexcept;
    /// True if this is the context that Runnel last made current on this thread. Unlike
    /// `make_current` it does not ask EGL, which takes a lock and a system call to answer.
    bool was_made_current() const noexcept;
    /// Detaches the context from this thread, if it is current there.
    void release() const noexcept;

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace runnel::gl
