#pragma once

#include "runnel/io/arrays/loaded_array.hpp"

namespace runnel {

/// Collective. As `load_array`, but the values stay `unread` until each rank knows its rows. It
/// then reads those of an .npy, HDF5 or VTKHDF file itself. Rank 0 loads any other file, lets
/// `prepare` change it, and later sends the rows. `options` must have a dtype.
LoadedArray open_split_input(const std::string& source, const LoadOptions& options,
                             Communicator& ranks, const std::function<void(LoadedArray&)>& prepare);

}  // namespace runnel
