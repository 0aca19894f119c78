#pragma once

#include <string>
#include <vector>

namespace runnel::gl {

/// What EGL tells of a device without opening it.
struct EglDevice {
    /// The same for GPUs of one model, and for one GPU that two drivers list; empty if unknown.
    std::string model;
    bool software = false;
};

/// The devices that EGL lists, by index. Not all of them need be usable.
std::vector<EglDevice> list_egl_devices();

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
