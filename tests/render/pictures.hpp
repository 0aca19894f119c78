#pragma once

#include "runnel/render/view_settings.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

namespace runnel::test {

using Pixels = std::vector<uint32_t>;

inline Pixels pixels_of(const Picture& picture) {
    const HostArray host = download(device(), picture.pixels);
    return {host.values<uint32_t>().begin(), host.values<uint32_t>().end()};
}

inline int red_of(uint32_t pixel) {
    return static_cast<int>(pixel & 0xffU);
}

inline Array stored(const HostArray& values, bool packed, int components = 1) {
    const Array array = upload(device(), values);
    return packed ? pack(device(), array, components) : array;
}

}  // namespace runnel::test
