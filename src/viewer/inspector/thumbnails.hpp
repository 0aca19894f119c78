#pragma once

#include <map>

#include "viewer/session/player.hpp"
#include "viewer/session/view_state.hpp"
#include "viewer/ui/shown_picture.hpp"

namespace runnel::viewer {

/// The fields that can be looked at: all but those that only carry values within a step.
std::vector<std::string> inspected_fields(const Sketch& sketch);
/// As `ViewState::show`, but a field of arrays shows its first item, and dragging never paints.
void show_for_inspection(ViewState& view, const SketchRun& simulation, const std::string& field);

/// A list of small live pictures, one for each field.
class Thumbnails {
public:
    struct Pick {
        std::string field;
        /// 0 for the left button, and 1 for the right.
        size_t side;
    };

    /// Fills the current panel. `shown` has the fields on the two sides.
    std::optional<Pick> draw(ViewerContext& context, Player& player,
                             const std::array<std::string, 2>& shown);

private:
    struct Thumbnail {
        ShownPicture picture;
        /// The picture's width over its height; 0 while there is none.
        float aspect = 0;
        ValueRange range{};
        bool is_rgb = false;
        /// The player's, when it was drawn.
        int64_t version = -1;
    };

    static void refresh(Device& device, Player& player, const std::string& field,
                        Thumbnail& thumbnail);
    static void draw_card(const Box& card, const FieldSpec& field, const Thumbnail& thumbnail);

    std::map<std::string, Thumbnail> thumbnails_;
};

}  // namespace runnel::viewer
