#pragma once

#include "runnel/sketch/binding/bound_pass.hpp"

namespace runnel {

/// Consecutive rows on their way from a field to a seam.
struct RowMove {
    /// The other rank, for a message.
    int rank = 0;
    /// The first of the rows, in the grid and in the seam.
    int64_t row = 0;
    int64_t seam_row = 0;
    int64_t count = 0;
    /// 0 if they lie before the slab that reads them, and 1 if after.
    int side = 0;
};

/// Rows whose halo runs off their rank's slab, and where the seam has the first row of that halo.
struct EdgeRows {
    IndexRange rows;
    int64_t seam_row = 0;
};

/// How a kernel reads windowed fields at the ends of a slab. Its launches there bind a seam: a
/// buffer with a copy of their rows and halos, which come from the other end or from other ranks.
struct HaloPlan {
    /// The fields that have a seam, each with the items that messages carry to each side.
    std::map<std::string, std::array<ItemSet, 2>> items;
    int64_t depth = 0;
    /// Launches start at multiples of this. A block that starts in a slab is all that rank's work.
    int64_t block_rows = 1;

    /// The rows that read only the slab itself.
    IndexRange inner;
    std::vector<EdgeRows> edges;
    int64_t seam_rows = 0;
    std::vector<RowMove> copied;
    std::vector<RowMove> sent;
    std::vector<RowMove> received;

    bool has_messages() const { return !sent.empty() || !received.empty(); }
    /// The size of the message that carries these rows of a field; 0 if none need go.
    int64_t message_bytes(const FieldLayout& field, const RowMove& move) const;
};

/// The plan for launches that read `depth` rows beyond their own in each of the `fields`. Every
/// rank works out the others' needs, so that its messages match theirs.
HaloPlan plan_halo(const BoundPass& pass, const FieldLayouts& fields, int64_t depth,
                   int64_t block_rows);

/// Every item of a cell of this type.
ItemSet all_items(const CellType& type);

}  // namespace runnel
