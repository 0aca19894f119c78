#include "runnel/gl/cards.hpp"

#include <dlfcn.h>

#include <cstdlib>

namespace runnel::gl {

std::optional<std::vector<std::string>> cuda_visible_uuids() {
    constexpr int no_device_error = 100;
    if (std::getenv("CUDA_VISIBLE_DEVICES") == nullptr) return std::nullopt;
    void* cuda = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (cuda == nullptr) return std::nullopt;
    const auto start = reinterpret_cast<int (*)(unsigned)>(dlsym(cuda, "cuInit"));
    const auto get_device = reinterpret_cast<int (*)(int*, int)>(dlsym(cuda, "cuDeviceGet"));
    const auto get_uuid = reinterpret_cast<int (*)(char*, int)>(dlsym(cuda, "cuDeviceGetUuid"));
    if (start == nullptr || get_device == nullptr || get_uuid == nullptr) return std::nullopt;
    const int error = start(0);
    if (error != 0 && error != no_device_error) return std::nullopt;
    std::vector<std::string> uuids;
    int device = 0;
    for (int index = 0; error == 0 && get_device(&device, index) == 0; ++index)
        get_uuid(uuids.emplace_back(16, '\0').data(), device);
    return uuids;
}

}  // namespace runnel::gl
