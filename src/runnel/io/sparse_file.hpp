#pragma once

#include <optional>
#include <string>

#include "runnel/core/host_array.hpp"

namespace runnel {

/// Compressed sparse rows, as SciPy's `indptr`, `indices` and `data`. Row r has the entries from
/// offsets[r] up to offsets[r + 1], with rising columns. Both of those arrays are int32.
struct HostSparse {
    int64_t column_count = 0;
    HostArray offsets;
    HostArray columns;
    HostArray values;
};

/// Reads a Matrix Market file, or the nonzeros of a matrix in any other format.
HostSparse load_sparse(const std::string& source, std::optional<DType> dtype = {});

}  // namespace runnel
