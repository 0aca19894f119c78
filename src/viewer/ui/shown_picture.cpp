#include "viewer/ui/shown_picture.hpp"

#include <bit>
#include <cmath>

#include "runnel/render/axis.hpp"
#include "runnel/sketch/model/colormaps.hpp"

namespace runnel::viewer {

void ShownPicture::set(Device& device, const Array& pixels, bool smooth) {
    const auto height = static_cast<int>(pixels.shape().at(0));
    const auto width = static_cast<int>(pixels.shape().at(1));
    if (!texture_ || texture_->width() != width || texture_->height() != height) {
        texture_.emplace(device.engine().context(), width, height);
    }
    texture_->copy_from(buffer_of(pixels), smooth);
}

void ShownPicture::draw(const Box& box) const {
    if (!texture_) return;
    // ImTextureID is a pointer in older versions of ImGui, and an integer in newer ones.
    const auto id = std::bit_cast<ImTextureID>(uintptr_t{texture_->name()});
    // Newer versions also bind a sampler, which would blur the cells, so it is unbound meanwhile.
    static unsigned theirs = 0;
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    drawing.AddCallback([](auto*, auto*) { theirs = gl::exchange_sampler(0); }, nullptr);
    drawing.AddImage(id, box.low, box.high);
    drawing.AddCallback([](auto*, auto*) { gl::exchange_sampler(theirs); }, nullptr);
}

Box draw_color_strip(Box box, const std::string& colormap) {
    constexpr ImU32 opaque = IM_COL32_A_MASK;
    const Box strip = box.cut_left(scaled(14));
    const std::vector<uint32_t> stops = colormap_stops(colormap);
    const auto height_of = [&](size_t stop) {
        return strip.high.y -
               strip.height() * static_cast<float>(stop) / static_cast<float>(stops.size() - 1);
    };
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    for (size_t stop = 1; stop < stops.size(); ++stop) {
        const ImU32 upper = stops[stop] | opaque;
        const ImU32 lower = stops[stop - 1] | opaque;
        drawing.AddRectFilledMultiColor({strip.low.x, height_of(stop)},
                                        {strip.high.x, height_of(stop - 1)}, upper, upper, lower,
                                        lower);
    }
    drawing.AddRect(strip.low, strip.high, color::line);
    return strip;
}

void draw_color_bar(Box box, const std::string& colormap, const ValueRange& range, bool log_scale,
                    bool whole_numbers) {
    const Box strip = draw_color_strip(box, colormap);
    const Axis axis{range[0], range[1], log_scale};
    for (const Tick& tick : axis.ticks(static_cast<int>(strip.height() / scaled(34)))) {
        if (whole_numbers && tick.value != std::round(tick.value)) continue;
        const float y =
            std::round(strip.high.y - axis.place_of(tick.value) * (strip.height() - 1)) - 1;
        ImGui::GetWindowDrawList()->AddLine({strip.high.x, y}, {strip.high.x + scaled(4), y},
                                            color::faint);
        draw_text({strip.high.x + scaled(7), y}, {0, 0.5}, tick.label);
    }
}

}  // namespace runnel::viewer
