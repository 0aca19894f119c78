#pragma once

#include "viewer/inspector/texel_traffic.hpp"
#include "viewer/session/player.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// Shows how a field is packed into texels, and which of them one fragment reads and writes.
class TexelView {
public:
    /// Fills the current panel.
    void draw(ViewerContext& context, Player& player, const std::string& name);

private:
    /// Returns the chosen pass among those that use the field; null if none does.
    const PassPlan* draw_choices(Player& player, const FieldLayout& field);
    void draw_cells(Box box, const TexelLayout& layout);
    void draw_texture(Box box, const TexelLayout& layout);
    /// Draws one texel's four lanes, each with the cell that it holds.
    void draw_texel(Box box, const TexelLayout& layout, int64_t texel);
    ImU32 fill_of(int64_t index, const TexelLayout& layout) const;

    std::string pass_;
    /// The cell whose fragment is shown, and the one in the middle of the cells that are drawn.
    std::optional<CellIndex> cell_;
    CellIndex center_{};
    int64_t texel_ = 0;
    TexelTraffic traffic_;
    std::set<int64_t> texels_read_;
    /// The index of the cell under the mouse, in this frame and the last.
    std::optional<int64_t> hovered_;
    std::optional<int64_t> last_hovered_;
};

}  // namespace runnel::viewer
