#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/core/host_array.hpp"

namespace runnel {

/// Copies host values to a new array in a storage buffer.
Array upload(Device& device, const HostArray& values);
/// Overwrites an array of the same dtype and size, however it is stored.
void upload_into(Device& device, const Array& destination, const HostArray& values);
HostArray download(Device& device, const Array& array);
/// Downloads into an existing host array of the same dtype and size.
void download_into(Device& device, HostArray& destination, const Array& array);

void fill_with_zeros(const Array& array);

/// Copies `count` elements between buffers of one dtype. The ranges must not overlap. For a dtype
/// narrower than a word, they must start at a word, and end at one or at the end of `to`.
void copy_elements(Device& device, const Array& from, int64_t from_first, const Array& to,
                   int64_t to_first, int64_t count);

/// Copies the array to a texture, with `components` elements per cell. An array that is already
/// packed that way is returned as it is.
Array pack(Device& device, const Array& array, int components = 1);
/// Copies a packed array to a storage buffer. Any other array is returned as it is.
Array unpack(Device& device, const Array& array);

}  // namespace runnel
