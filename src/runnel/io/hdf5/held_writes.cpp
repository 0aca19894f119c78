#include "runnel/io/hdf5/held_writes.hpp"

#include <algorithm>
#include <cstring>

#include "runnel/core/index_range.hpp"

namespace runnel {
namespace {

struct DriverFile : H5FD_t {
    HeldWrites* held;
};

HeldWrites& held_by(const H5FD_t* file) {
    return *static_cast<const DriverFile*>(file)->held;
}

/// No exception may pass through HDF5's C.
template <typename Action>
herr_t driver_status(const Action& action) {
    try {
        action();
        return 0;
    } catch (const std::exception&) {
        return -1;
    }
}

void read_held(HeldWrites& held, H5FD_mem_t type, int64_t offset, std::span<std::byte> bytes) {
    const IndexRange wanted{offset, std::ssize(bytes)};
    std::ranges::fill(bytes, std::byte{});
    const int64_t on_disk = held.disk ? overlap_of(wanted, {0, held.disk->size()}).count : 0;
    if (on_disk > 0) held.disk->read(offset, bytes.first(on_disk));
    bool is_held = false;
    for (const HeldWrites::Write& write : held.writes) {
        const IndexRange both = overlap_of(wanted, {write.offset, std::ssize(write.bytes)});
        if (both.count == 0) continue;
        std::memcpy(&bytes[both.first - offset], &write.bytes[both.first - write.offset],
                    both.count);
        is_held |= write.offset == offset;
    }
    if (type != H5FD_MEM_DRAW && !is_held) held.known_blocks.insert(offset);
}

void hold_write(HeldWrites& held, H5FD_mem_t type, int64_t offset, const std::byte* bytes,
                size_t count) {
    using enum HeldWrites::Write::Kind;
    if (bytes == &held.placeholder) {
        held.placeholder_offset = offset;
        return;
    }
    auto kind = unreferenced;
    if (type != H5FD_MEM_DRAW && held.known_blocks.contains(offset))
        kind = offset + static_cast<int64_t>(count) <= HeldWrites::page_bytes ? in_first_page
                                                                              : in_place;
    if (type == H5FD_MEM_SUPER) kind = superblock;
    held.writes.push_back({kind, offset, {bytes, bytes + count}});
}

hid_t register_driver() {
    H5FD_class_t driver{};
#if H5_VERSION_GE(1, 13, 2)
    driver.version = H5FD_CLASS_VERSION;
    // HDF5 leaves the values from 256 to 511 to drivers that are not registered with it.
    driver.value = 437;
#endif
    driver.name = "runnel";
    driver.maxaddr = INT64_MAX;
    driver.fc_degree = H5F_CLOSE_WEAK;
    driver.fapl_size = sizeof(void*);
    driver.open = [](const char* name, unsigned, hid_t access, haddr_t) -> H5FD_t* {
        if (std::strcmp(name, HeldWrites::file_name) != 0) return nullptr;
        return new (std::nothrow)
            DriverFile{{}, *static_cast<HeldWrites* const*>(H5Pget_driver_info(access))};
    };
    driver.close = [](H5FD_t* file) {
        delete static_cast<DriverFile*>(file);
        return 0;
    };
    driver.query = [](const H5FD_t*, unsigned long* features) {
        *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA;
        return 0;
    };
    driver.get_eoa = [](const H5FD_t* file, H5FD_mem_t) -> haddr_t { return held_by(file).end; };
    driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t end) {
        held_by(file).end = static_cast<int64_t>(end);
        return 0;
    };
    driver.get_eof = [](const H5FD_t* file, H5FD_mem_t) -> haddr_t {
        return held_by(file).committed_end;
    };
    driver.read = [](H5FD_t* file, H5FD_mem_t type, hid_t, haddr_t offset, size_t count, void* to) {
        return driver_status([&] {
            read_held(held_by(file), type, static_cast<int64_t>(offset),
                      {static_cast<std::byte*>(to), count});
        });
    };
    driver.write = [](H5FD_t* file, H5FD_mem_t type, hid_t, haddr_t offset, size_t count,
                      const void* from) {
        return driver_status([&] {
            hold_write(held_by(file), type, static_cast<int64_t>(offset),
                       static_cast<const std::byte*>(from), count);
        });
    };
    const H5FD_mem_t free_lists[] = H5FD_FLMAP_DICHOTOMY;  // NOLINT(modernize-avoid-c-arrays)
    std::ranges::copy(free_lists, driver.fl_map);
    return hdf5(H5FDregister, &driver);
}

}  // namespace

Hdf5Id HeldWrites::access() {
    static const hid_t driver = register_driver();
    Hdf5Id properties(H5Pcreate, H5P_FILE_ACCESS);
    HeldWrites* const self = this;
    hdf5(H5Pset_driver, properties, driver, static_cast<const void*>(&self));
    // A cached chunk would go stale, since the arrays are written behind HDF5's back.
    hdf5(H5Pset_cache, properties, 0, 0, 0, 1.0);
    return properties;
}

}  // namespace runnel
