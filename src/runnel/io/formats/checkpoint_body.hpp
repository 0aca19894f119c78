#pragma once

#include "runnel/io/formats/checkpoint.hpp"

// The fields' values in a checkpoint, which one checksum covers although each rank writes and reads
// only its own rows.

namespace runnel {

/// The CRC-32 of some of a field's bytes.
struct SummedBytes {
    IndexRange bytes;
    uint64_t crc = 0;
};

uint32_t crc_after(uint32_t before, std::span<const std::byte> bytes);
/// The same for bytes that were summed in pieces, given in any order.
uint32_t crc_after(uint32_t before, std::vector<SummedBytes> pieces);
void require_checksum(uint32_t stored, uint32_t actual);

/// The same array, whose rows are added to `sums` as they are given.
ArrayParts summing(const ArrayParts& values, std::vector<SummedBytes>& sums);

/// Sets `read` in each of the checkpoint's unread fields, and its `check_sum`. The values and the
/// last checksum are the file's last `body_bytes`, and `crc` is the sum of all before them.
void read_on_demand(Checkpoint& checkpoint, const std::filesystem::path& path, int64_t body_bytes,
                    uint32_t crc, Communicator& ranks);

}  // namespace runnel
