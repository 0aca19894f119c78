#pragma once

#include <string>
#include <unordered_map>

#include "runnel/compute/array.hpp"
#include "runnel/core/host_array.hpp"

namespace runnel {

class Device;

/// Small tables that ops work out on the host, kept on the device by their contents. Uploading one
/// again would need a new buffer, or a wait until the device had finished with the old one.
class ConstantCache {
public:
    /// The values on the device. Other callers may get the same memory, so it must not be written.
    Array array_of(Device& device, const HostArray& values);

private:
    std::unordered_map<std::string, Array> arrays_;
    int64_t bytes_ = 0;
};

}  // namespace runnel
