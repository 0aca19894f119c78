#include "runnel/gl/device_memory.hpp"

#include <glad/gl.h>
#include <unistd.h>

namespace runnel::gl {

void query_memory(Capabilities& device) {
    if (device.software) {
        device.memory_bytes = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
    } else if (GLAD_GL_NVX_gpu_memory_info != 0) {
        GLint kibibytes = 0;
        glGetIntegerv(GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX, &kibibytes);
        device.memory_bytes = int64_t{kibibytes} * 1024;
    }
}

}  // namespace runnel::gl
