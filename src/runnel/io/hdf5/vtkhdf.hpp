#pragma once

#include "runnel/io/arrays/array_output.hpp"
#include "runnel/io/arrays/loaded_array.hpp"
#include "runnel/io/arrays/stored_array.hpp"

// VTKHDF, which ParaView opens: fields on one grid as ImageData, or those of one set of particles
// as an UnstructuredGrid of vertices.

namespace runnel {

bool names_vtkhdf(const std::filesystem::path& path);

/// Refuses arrays that cannot share one file. This and the next leave naming it to `naming_file`.
void check_vtkhdf(const std::vector<ArrayOutput>& outputs);

/// Opens an array's last frame. An empty `name` takes the only array, or else the field's own.
StoredArray open_vtkhdf(const std::filesystem::path& path, const std::string& name,
                        const LoadOptions& options);

/// Writes a file of one frame, which has no axis of time.
PendingFile stage_vtkhdf(const std::filesystem::path& path, const std::vector<ArrayOutput>& outputs,
                         Communicator* ranks);

/// Whether the file is a time series.
bool is_vtkhdf_series(const std::filesystem::path& path);

}  // namespace runnel
