#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "runnel/compute/array.hpp"

namespace runnel {

class Engine;

/// True if RUNNEL_STRICT is set to anything but 0.
bool strict_by_environment();
/// Returns $XDG_CACHE_HOME/runnel/programs, or the same under ~/.cache.
std::filesystem::path default_cache_folder();

struct DeviceOptions {
    /// Finds an OpenGL function by name, as `glfwGetProcAddress` does.
    using Loader = void (*(*)(const char* name))();

    /// The device's index, or part of its name. If empty, the GPU with the most dedicated memory is
    /// used, or failing any GPU a software renderer.
    std::string choice;
    /// Use OpenGL 4.3's minimum limits and no extensions, fill new memory with NaN, and treat any
    /// OpenGL error as fatal.
    bool strict = strict_by_environment();
    /// Where compiled programs are kept. If empty, nothing is kept on disk.
    std::filesystem::path cache_folder = default_cache_folder();
    /// If set, `choice` is ignored and the device adopts the thread's current context. That context
    /// must be current whenever the device or its arrays are used or destroyed. Its state is
    /// preserved.
    Loader adopt = nullptr;
};

/// A GPU with a headless or adopted context. Work is queued in order; downloads wait for it.
class Device {
public:
    using StateGuard = std::shared_ptr<const void>;

    explicit Device(const DeviceOptions& options = {});
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    /// The renderer's name, marked if it is not a GPU.
    std::string name() const;

    /// An array in a storage buffer, with undefined contents.
    Array allocate(DType dtype, const Shape& shape);
    /// Waits for the queued work, and throws if it failed.
    void finish();

    /// An adopted context's state is normally saved and restored around each launch. While the
    /// returned guard lives, that happens only once, and the application must not call OpenGL.
    [[nodiscard]] StateGuard take_turn() const;

    /// The bytes of device memory that Runnel holds now, and the most that it has held.
    int64_t memory_in_use() const;
    int64_t peak_memory() const;

    /// The device's internals, for Runnel's own code. `Engine` is not installed.
    Engine& engine() const { return *engine_; }

private:
    std::unique_ptr<Engine> engine_;
};

/// The names of all devices, by index. An unusable device has the reason in place of its name.
std::vector<std::string> device_names();

}  // namespace runnel
