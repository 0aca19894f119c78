#pragma once

#include "runnel/compute/engine.hpp"
#include "runnel/core/communicator.hpp"
#include "runnel/render/view_settings.hpp"

namespace runnel {

/// Joins what the ranks draw from their own slabs of a field. Each rank reduces its slab to a word
/// for each pixel or voxel. Those are merged in integers, so the cuts leave no trace, and one rank
/// paints them. The default compositor is that of a process which has the whole field.
class Compositor {
public:
    enum class Merge { saturating_sum, max, bitwise_or };

    Compositor() = default;
    /// `slabs` has each rank's rows.
    Compositor(Communicator& ranks, const std::vector<IndexRange>& slabs);

    /// Where this rank's slab starts in the field.
    int64_t first_row() const { return own_.first; }
    /// The field's rows, of which this rank has `own_rows`.
    int64_t all_rows(int64_t own_rows) const { return ranks_ == nullptr ? own_rows : all_rows_; }
    /// The rank with the most rows, since it has the fastest device.
    int painter() const { return painter_; }
    bool paints() const { return ranks_ == nullptr || ranks_->rank() == painter_; }

    /// Collective. The lowest of the ranks' low ends, and the highest of their high ones.
    ValueRange widest(const ValueRange& own) const;
    /// Collective. The least of the ranks' numbers.
    int64_t least(int64_t own) const;
    /// Collective. The ranks' numbers, one list after another.
    std::vector<double> joined(std::span<const double> own) const;
    /// Collective. Merges the ranks' uint32 buffers into the painter's. This rank's words are zero
    /// outside `touched`.
    void merge(Device& device, const Array& words, IndexRange touched, Merge how) const;

private:
    Communicator* ranks_ = nullptr;
    IndexRange own_;
    int64_t all_rows_ = 0;
    int painter_ = 0;
};

/// Collective. Overwrites each rank's picture with that of `root`.
void broadcast_picture(Device& device, Communicator& ranks, int root, Picture& picture);

}  // namespace runnel
