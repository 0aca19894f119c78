#include "runnel/compute/device.hpp"

#include <cstdlib>

#include "runnel/compute/device_choice.hpp"
#include "runnel/compute/engine.hpp"

namespace runnel {

bool strict_by_environment() {
    const char* setting = std::getenv("RUNNEL_STRICT");
    return setting != nullptr && *setting != '\0' && std::string_view(setting) != "0";
}

std::filesystem::path default_cache_folder() {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    if (cache != nullptr && *cache != '\0') return std::filesystem::path(cache) / "runnel/programs";
    if (home != nullptr) return std::filesystem::path(home) / ".cache/runnel/programs";
    return {};
}

Device::Device(const DeviceOptions& options) : engine_(std::make_unique<Engine>(options)) {}

Device::~Device() = default;

std::string Device::name() const {
    return device_label(engine_->capabilities());
}

Array Device::allocate(DType dtype, const Shape& shape) {
    return engine_->allocate(dtype, shape);
}

void Device::finish() {
    engine_->context()->finish();
    engine_->errors().check_and_reset();
}

Device::StateGuard Device::take_turn() const {
    // The guard keeps the context alive, since the caller may hold it longer than the device.
    struct Turn {
        std::shared_ptr<gl::Context> context;
        gl::StateGuard guard{*context};
    };
    return std::make_shared<Turn>(Turn{engine_->context()});
}

int64_t Device::memory_in_use() const {
    return engine_->context()->memory_in_use();
}

int64_t Device::peak_memory() const {
    return engine_->context()->peak_memory();
}

std::vector<std::string> device_names() {
    std::vector<std::string> names;
    for (const DeviceEntry& entry : list_devices(strict_by_environment())) {
        names.push_back(entry.capabilities ? device_label(*entry.capabilities)
                                           : "unusable, because " + entry.problem);
    }
    return names;
}

}  // namespace runnel
