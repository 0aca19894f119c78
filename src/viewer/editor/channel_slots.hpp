#pragma once

#include <memory>

#include "viewer/editor/shader_changes.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// The strip under a pass's code, with a slot for each of its four channels.
class ChannelSlots {
public:
    explicit ChannelSlots(ShaderChanges& changes);
    ~ChannelSlots();

    /// The room that `draw` takes, with the spacing above it. It is 0 if the file has no channels.
    static float height(const SketchFiles& files, const std::string& path);
    /// Draws the slots of the pass in this file, if it has any, across the panel at the cursor.
    void draw(const SketchFiles& files, const std::string& path);
    /// The slot that the last frame showed at this point of the window.
    std::optional<ChannelSlot> slot_at(ImVec2 point) const;

private:
    struct State;

    void draw_slot(const SketchFiles& files, ChannelSlot slot, float width);

    ShaderChanges& changes_;
    std::unique_ptr<State> state_;
};

}  // namespace runnel::viewer
