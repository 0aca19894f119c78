#pragma once

#include <functional>
#include <vector>

#include "runnel/gl/memory.hpp"

// Drawing to the window of an adopted context, for the viewer.

namespace runnel::gl {

/// 8-bit RGBA pixels that a user interface can draw.
class DisplayTexture {
public:
    DisplayTexture(const std::shared_ptr<Context>& context, int width, int height);

    int width() const { return width_; }
    int height() const { return height_; }
    unsigned name() const { return handle_.name(); }

    /// Copies the pixels on the device. With `smooth`, magnification interpolates between them.
    void copy_from(Buffer& pixels, bool smooth);

private:
    Handle handle_;
    int width_;
    int height_;
};

/// Clears the window's framebuffer to `color`, which has red in the lowest byte, and runs `draw` on
/// it. `draw` must restore any state that it changes, such as blending.
void draw_on_window(Context& context, uint32_t color, const std::function<void()>& draw);

/// Binds a sampler, or 0 for none, to the first texture unit, and returns the one that was there.
/// Only for use inside `draw_on_window`.
unsigned exchange_sampler(unsigned sampler);

/// The window's pixels, top row first. Only for use inside `draw_on_window`.
std::vector<uint32_t> read_window(int width, int height);

}  // namespace runnel::gl
