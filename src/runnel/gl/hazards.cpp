#include "runnel/gl/hazards.hpp"

namespace runnel::gl {

PathSet HazardTracker::next_command(std::span<const Access> accesses) {
    PathSet barriers = 0;
    for (const Access& access : accesses) {
        const uint64_t conflict = access.stores ? access.history->used : access.history->stored;
        uint64_t& covered = covered_[static_cast<size_t>(access.path)];
        if (conflict > covered) {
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

}  // namespace runnel::gl
