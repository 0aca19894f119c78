#pragma once

#include <optional>
#include <set>

#include "runnel/io/hdf5/hdf5_calls.hpp"
#include "runnel/io/streams/offset_file.hpp"

namespace runnel {

/// What HDF5 sees of a file through Runnel's own file driver: the bytes on the disk, under the
/// writes that have not reached it.
struct HeldWrites {
    struct Write {
        /// In the order in which a file that grows can take them.
        enum class Kind { unreferenced, superblock, in_place, in_first_page };
        Kind kind;
        int64_t offset;
        std::vector<std::byte> bytes;
    };

    /// A kill can tear a write only between pages of this size.
    static constexpr int64_t page_bytes = 4096;
    /// The name to open the file by. The driver opens no other, such as an external link's.
    static constexpr const char* file_name = "runnel output";

    /// File access properties that send HDF5 here.
    Hdf5Id access();

    std::optional<OffsetFile> disk;
    std::vector<Write> writes;
    /// The offsets of the metadata that is on the disk, as far as HDF5 has read or written it. It
    /// can change no other.
    std::set<int64_t> known_blocks;
    /// The end of the space that HDF5 has allocated, now and at the last commit.
    int64_t end = 0;
    int64_t committed_end = 0;
    /// HDF5 is told to write from this address only to learn where it would. That offset is noted.
    std::byte placeholder{};
    int64_t placeholder_offset = -1;
};

}  // namespace runnel
