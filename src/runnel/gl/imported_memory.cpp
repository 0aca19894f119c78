#include "runnel/gl/imported_memory.hpp"

#include <dlfcn.h>
#include <glad/gl.h>
#include <unistd.h>

#include <array>
#include <optional>

#include "runnel/core/shape.hpp"

namespace runnel::gl {
namespace {

using Uuid = std::array<GLubyte, GL_UUID_SIZE_EXT>;
using Allocation = unsigned long long;

constexpr int64_t page_bytes = int64_t{2} << 20;
constexpr int as_file_descriptor = 1;

/// CUDA's CUmemAllocationProp, filled in for exportable device memory.
struct AllocationWishes {
    int pinned = 1;
    int exported = as_file_descriptor;
    int on_device = 1;
    int device = 0;
    std::array<uint64_t, 2> unused{};
};

/// Calls libcuda at run time. That library comes with the graphics driver, so no SDK is needed.
class ComputeDriver {
public:
    ComputeDriver() : started_(library_ != nullptr && call("cuInit", 0U)) {}

    std::optional<int> device_with(const Uuid& wanted) const {
        int device = 0;
        for (int index = 0; started_ && call("cuDeviceGet", &device, index); ++index) {
            Uuid uuid{};
            if (call("cuDeviceGetUuid", uuid.data(), device) && uuid == wanted) return device;
        }
        return std::nullopt;
    }

    /// Allocates device memory, and returns a file descriptor that owns it.
    std::optional<int> allocate(int device, size_t bytes) const {
        const AllocationWishes wishes{.device = device};
        Allocation allocation = 0;
        // `call` deduces the function's type from its arguments, and that type must not name a
        // struct private to this file.
        const void* const opaque_wishes = &wishes;
        if (!call("cuMemCreate", &allocation, bytes, opaque_wishes, 0ULL)) return std::nullopt;
        int descriptor = -1;
        const bool exported =
            call("cuMemExportToShareableHandle", &descriptor, allocation, as_file_descriptor, 0ULL);
        call("cuMemRelease", allocation);
        return exported ? std::optional(descriptor) : std::nullopt;
    }

private:
    template <typename... Arguments>
    bool call(const char* name, Arguments... arguments) const {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
        return function != nullptr && function(arguments...) == 0;
    }

    void* library_ = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    bool started_;
};

}  // namespace

bool give_imported_memory(unsigned target, int64_t bytes) {
    static const ComputeDriver driver;
    Uuid uuid{};
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid.data());
    const int64_t whole_pages = round_up(bytes, page_bytes);
    const std::optional<int> device = driver.device_with(uuid);
    const std::optional<int> descriptor =
        device ? driver.allocate(*device, whole_pages) : std::nullopt;
    if (!descriptor) return false;

    GLuint memory = 0;
    glCreateMemoryObjectsEXT(1, &memory);
    // Unless the import is dedicated, a buffer sometimes reads as zeros after a shader writes it.
    constexpr GLint dedicated = GL_TRUE;
    glMemoryObjectParameterivEXT(memory, GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
    // On success, OpenGL takes ownership of the descriptor.
    glImportMemoryFdEXT(memory, whole_pages, GL_HANDLE_TYPE_OPAQUE_FD_EXT, *descriptor);
    if (glGetError() != GL_NO_ERROR) close(*descriptor);
    glBufferStorageMemEXT(target, whole_pages, memory, 0);
    glDeleteMemoryObjectsEXT(1, &memory);
    return glGetError() == GL_NO_ERROR;
}

}  // namespace runnel::gl
