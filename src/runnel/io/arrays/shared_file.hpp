#pragma once

#include <optional>

#include "runnel/io/arrays/array_parts.hpp"
#include "runnel/io/streams/offset_file.hpp"

namespace runnel {

/// Consecutive bytes of a file.
struct Extent {
    int64_t offset = 0;
    int64_t bytes = 0;
};

/// Where an array's bytes lie in a file, in their own order.
using Placement = std::vector<Extent>;

/// A file that rank 0 has made, and in which each rank puts its own rows of some arrays. All calls
/// are collective, and only rank 0's path and placements count.
class SharedFile {
public:
    /// Errors name `destination`, which a pending file becomes.
    SharedFile(const std::filesystem::path& path, std::filesystem::path destination,
               Communicator* ranks);

    void write(const ArrayParts& parts, const Placement& placement);
    /// Whether the file has exactly these values there.
    bool holds(const ArrayParts& parts, const Placement& placement);
    /// Waits until every rank's rows are on the disk.
    void sync();

private:
    using Visitor = std::function<void(int64_t offset, std::span<const std::byte>)>;

    /// Calls `visit` with each piece of this rank's rows, once the file is open.
    void visit_own(const ArrayParts& parts, const Placement& placement, const Visitor& visit);

    std::filesystem::path path_;
    std::filesystem::path destination_;
    Communicator* ranks_;
    /// A rank with no rows never opens it.
    std::optional<OffsetFile> file_;
};

}  // namespace runnel
