#include "runnel/compute/constant_cache.hpp"

#include "runnel/compute/transfer.hpp"

namespace runnel {
namespace {

constexpr size_t max_constants = 256;
constexpr int64_t max_constant_bytes = int64_t{8} << 20;

}  // namespace

Array ConstantCache::array_of(Device& device, const HostArray& values) {
    const std::span<const std::byte> bytes = values.bytes();
    std::string key(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    key += static_cast<char>(values.dtype());
    if (const auto known = arrays_.find(key); known != arrays_.end())
        return known->second.reshaped(values.shape());
    if (arrays_.size() >= max_constants || bytes_ + std::ssize(bytes) > max_constant_bytes) {
        arrays_.clear();
        bytes_ = 0;
    }
    bytes_ += std::ssize(bytes);
    return arrays_.emplace(std::move(key), upload(device, values)).first->second;
}

}  // namespace runnel
