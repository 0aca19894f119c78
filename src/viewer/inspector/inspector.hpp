#pragma once

#include "viewer/canvas/canvas.hpp"
#include "viewer/inspector/field_histogram.hpp"
#include "viewer/inspector/texel_view.hpp"
#include "viewer/inspector/thumbnails.hpp"
#include "viewer/session/monitor.hpp"

namespace runnel::viewer {

/// The page that looks inside a run: all its fields, two of them large, their packing, and the
/// plan.
class Inspector {
public:
    Inspector(ViewerContext& context, Player& player);

    void draw(Box box, const Monitor& monitor);
    /// The exact value under the mouse, if it is on a cell.
    std::string probe() const;

private:
    void follow_rebuild();
    void draw_side(Box box, size_t side);
    void draw_component(ViewState& view, const std::string& id);
    void draw_tabs();

    ViewerContext& context_;
    Player& player_;
    std::array<Canvas, 2> canvases_;
    Thumbnails thumbnails_;
    FieldHistogram histogram_;
    TexelView texels_;
    bool shows_texels_ = false;
    /// The player's, when the canvases last followed it.
    int64_t starts_ = -1;
};

}  // namespace runnel::viewer
