#pragma once

#include <span>

#include "runnel/render/lattice.hpp"

namespace runnel {

/// A field of one axis, to be drawn with a line for each component.
struct CurveField {
    std::string name;
    GridArray cells;
    bool is_complex = false;
};

/// The least and greatest finite value of some consecutive cells. If there is none, low > high.
struct Envelope {
    double low = 0;
    double high = 0;
    /// A cell is NaN or infinite.
    bool has_gap = false;
};

struct CurveLine {
    /// "u", "q.x" or "Re psi".
    std::string name;
    /// An entry for each of the `Curves`' bins.
    std::vector<Envelope> bins;
};

/// Some cells of fields of one length, on the host, in bins of nearly equal size.
struct Curves {
    IndexRange cells;
    int64_t bins = 0;
    std::vector<CurveLine> lines;
    /// The settings' range, or else that of the whole fields.
    ValueRange range{0, 1};

    int64_t first_cell_of(int64_t bin) const { return cells.first + bin * cells.count / bins; }
};

/// Makes a bin of each cell, or `max_bins` if that is fewer. The settings' component is that of the
/// first field. With a compositor it is collective, and each rank gets the whole result.
Curves sample_curves(Device& device, std::span<const CurveField> fields, IndexRange cells,
                     int64_t max_bins, const ViewSettings& settings,
                     const Compositor& compositor = {});

}  // namespace runnel
