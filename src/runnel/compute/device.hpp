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
/// $XDG_CACHE_HOME/runnel/programs, or the same under ~/.cache.
std::filesystem::path default_cache_folder();

struct DeviceOptions {
    /// Finds an OpenGL function by name, as `glfwGetProcAddress` does.
    using Loader = void (*(*)(const char* name))();

    /// An index or part of a name. Empty takes the first GPU, or failing that a software renderer.
    std::string choice;
    /// OpenGL 4.3's minimum limits, no extensions, poisoned new memory, and any GL error is fatal.
    bool strict = strict_by_environment();
    /// For compiled programs. Empty keeps nothing on disk.
    std::filesystem::path cache_folder = default_cache_folder();
    /// If set, the device is the thread's current context in place of `choice`. That must be
    /// current whenever the device or its arrays are used or destroyed. Its state is left alone.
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

    /// An adopted context's state is set aside for each launch, or just once while this lasts. The
    /// application must make no OpenGL call meanwhile.
    [[nodiscard]] StateGuard take_turn() const;

    /// In bytes.
    int64_t memory_in_use() const;
    int64_t peak_memory() const;

    /// For Runnel's own code; the class is not installed.
    Engine& engine() const { return *engine_; }

private:
    std::unique_ptr<Engine> engine_;
};

/// By index. One that cannot be used has the reason in place of a name.
std::vector<std::string> device_names();

}  // namespace runnel
