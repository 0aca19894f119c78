#pragma once

#include "viewer/session/player.hpp"
#include "viewer/session/view_state.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// The distribution of all the values that a view shows: a field's, a component's or its lengths.
class FieldHistogram {
public:
    /// Fills the current panel.
    void draw(ViewerContext& context, Player& player, const ViewState& view);

private:
    void count(Device& device, SketchRun& simulation, const ViewState& view);
    void draw_bars(const Box& whole) const;

    /// The least and the greatest finite value, and the ends of the bins.
    ValueRange extremes_{};
    ValueRange ends_{};
    std::vector<double> counts_;
    int64_t not_finite_ = 0;
    bool is_whole_ = false;
    bool log_counts_ = true;

    std::string counted_label_;
    int64_t counted_version_ = -1;
    double next_count_time_ = 0;
};

}  // namespace runnel::viewer
