#include "runnel/gl/hazards.hpp"

namespace runnel::gl {

PathSet HazardTracker::next_command(std::span<const Access> accesses) {
    PathSet barriers = 0;
    for (const Access& access : accesses) {
        const uint64_t conflict = access.stores ? access.history->used : access.history->stored;
        uint64_t& covered = covered_[static_cast<size_t>(access.path)];
        if (conflict > covered && (side_by_side_ == 0 || access.path != Path::storage)) {
            barriers |= bit(access.path);
            covered = command_;
        }
    }
    ++command_;
    for (const Access& access : accesses) {
        access.history->used = command_;
        if (access.stores) access.history->stored = command_;
    }
    return barriers;
}

PathSet HazardTracker::begin_side_by_side() {
    uint64_t& covered = covered_[static_cast<size_t>(Path::storage)];
    if (side_by_side_++ > 0 || covered == command_) return 0;
    covered = command_;
    return bit(Path::storage);
}

}  // namespace runnel::gl
