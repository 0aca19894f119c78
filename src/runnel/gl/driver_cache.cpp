#include "runnel/gl/driver_cache.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

namespace runnel::gl {
namespace {

/// Mesa's index holds an 8-byte total, then 65536 keys of 20 bytes.
constexpr off_t mesa_index_bytes = 8 + 65536 * 20;

/// The folder that holds Mesa's cache, found the way that Mesa finds it.
std::filesystem::path mesa_cache_parent() {
    for (const char* name : {"MESA_SHADER_CACHE_DIR", "MESA_GLSL_CACHE_DIR", "XDG_CACHE_HOME"}) {
        if (const char* folder = std::getenv(name)) return folder;
    }
    const passwd* user = getpwuid(getuid());
    return user != nullptr ? std::filesystem::path(user->pw_dir) / ".cache" : "";
}

/// Returns 0 on success, or else an errno.
int reserve_mesa_index(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) return error.value();
    const int index = open((folder / "index").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (index < 0) return errno;
    const int result = posix_fallocate(index, 0, mesa_index_bytes);
    close(index);
    return result;
}

}  // namespace

void reserve_driver_cache() {
    const std::filesystem::path parent = mesa_cache_parent();
    if (parent.empty()) return;
    const int error = reserve_mesa_index(parent / "mesa_shader_cache");
    if (error == ENOSPC || error == EDQUOT) setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

}  // namespace runnel::gl
