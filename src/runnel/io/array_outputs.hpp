#pragma once

#include "runnel/io/arrays/array_output.hpp"

// Saving several arrays at once, of which some may share a file, and each rank may have some rows.
// With ranks, these functions are collective.

namespace runnel {

/// The positions of the paths in their list, by the file that they name.
std::vector<std::vector<size_t>> group_by_file(const std::vector<std::filesystem::path>& paths,
                                               Communicator* ranks);

/// The outputs, which share a file, each with that file as its path and with its name there.
std::vector<ArrayOutput> named_in_file(std::vector<ArrayOutput> outputs);

/// Whether several arrays can go into this file together.
bool holds_several_arrays(const std::filesystem::path& file);

/// Refuses, before any work is done, outputs that `stage_outputs` could not write. `are_split` says
/// that ranks other than 0 will have rows.
void check_outputs(const std::vector<ArrayOutput>& outputs, Communicator* ranks, bool are_split);

/// Writes the files, which appear when rank 0 commits them in this order. Each rank writes its own
/// rows of an .npy, HDF5 or VTKHDF file, and other formats pass through rank 0.
std::vector<PendingFile> stage_outputs(const std::vector<ArrayOutput>& outputs,
                                       Communicator* ranks);

}  // namespace runnel
