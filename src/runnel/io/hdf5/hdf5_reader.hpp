#pragma once

#include <filesystem>

#include "runnel/io/arrays/stored_array.hpp"
#include "runnel/io/hdf5/hdf5_calls.hpp"

namespace runnel {

Hdf5Id open_to_read(const std::filesystem::path& path);

/// The name that a user asked for, or else the only one, or else `preferred` if that is among them.
/// `extension` is for the message that says how to choose.
std::string choose_array(const std::vector<std::string>& names, const std::string& asked,
                         const std::string& preferred, std::string_view extension);

/// A box of a dataset, to be read as an array.
struct DatasetBox {
    Shape start;
    Shape count;
    /// The array's shape, which differs from `count` only in axes of length 1.
    Shape shape;
    /// The last axis holds the two parts of complex numbers, and `shape` leaves it out.
    bool holds_pairs = false;
};

/// Refuses a dataset that does not hold numbers, or that Runnel could not unpack.
StoredArray stored_box(Hdf5Id dataset, DatasetBox box);

}  // namespace runnel
