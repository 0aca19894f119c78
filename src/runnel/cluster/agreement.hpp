#pragma once

#include <filesystem>

#include "runnel/core/communicator.hpp"
#include "runnel/sketch/model/sketch.hpp"

// Ranks that were given different work would hang, or mix it. These checks are collective, and
// throw the same InputError on every rank.

namespace runnel {

/// `what` completes "ranks 0 and 2 have different ...".
void require_same(Communicator& ranks, std::string_view what, std::string_view own);

/// The ranks' files are read only if they may be different files, such as copies on local disks.
void require_same_file(Communicator& ranks, const std::filesystem::path& path);

/// Compares the sketch's text and data files, and the variables of the environment that shape a
/// split run.
void require_same_sketch(Communicator& ranks, const Sketch& sketch);

}  // namespace runnel
