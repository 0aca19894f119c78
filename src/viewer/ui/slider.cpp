// The slider of widgets.hpp.
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {
namespace {

/// ImGui refuses ends beyond half of a double's range.
constexpr double largest_slider_value = 1e300;

struct SliderScale {
    double low;
    double high;
    bool is_log;

    double share_of(double value) const {
        const double share =
            is_log ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
        return share > 0 ? std::min(share, 1.0) : 0;
    }

    /// The value has no more digits than a drag can mean: a thousandth of the bar, or so.
    double value_at(double share) const {
        if (share <= 0 || high <= low) return low;
        if (share >= 1) return high;
        const double value =
            is_log ? low * std::pow(high / low, share) : std::lerp(low, high, share);
        const double range = is_log ? value * std::log(high / low) : high - low;
        const double place = std::floor(std::log10(range / 200));
        const std::string digits =
            format_text("{:.0f}e{:.0f}", value / std::pow(10.0, place), place);
        return parse_number(digits).value_or(value);
    }
};

void draw_slider_bar(const Box& box, double share, bool hovered) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    drawing.AddRectFilled(box.low, box.high,
                          ImGui::GetColorU32(hovered ? color::hovered : color::raised), rounding);
    const float end = std::round(box.low.x + static_cast<float>(share) * box.width());
    drawing.PushClipRect(box.low, {end, box.high.y}, true);
    drawing.AddRectFilled(box.low, box.high,
                          ImGui::GetColorU32(hovered ? ImGuiCol_SliderGrabActive : ImGuiCol_Header),
                          rounding);
    drawing.PopClipRect();
}

/// What has been typed into a slider, which takes effect when the typing ends.
struct SliderDraft {
    ImGuiID id = 0;
    double value = 0;
    /// The last frame that showed the slider. One that is hidden meanwhile forgets its draft.
    int frame = 0;
};

}  // namespace

bool slider(const std::string& id, double& value, double low, double high,
            const SliderOptions& options) {
    static SliderDraft draft;
    if (draft.frame + 1 < ImGui::GetFrameCount()) draft = {};
    const std::string label = "##" + id;
    const ImGuiID item = ImGui::GetID(label.c_str());
    const SliderScale scale{low, high, options.log && low > 0};
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Box box{corner, {corner.x + ImGui::CalcItemWidth(), corner.y + ImGui::GetFrameHeight()}};
    const bool was_typing = ImGui::TempInputIsActive(item);
    const bool is_hot =
        ImGui::GetActiveID() == item || ImGui::GetCurrentContext()->HoveredIdPreviousFrame == item;
    draw_slider_bar(box, was_typing ? 0 : scale.share_of(value), is_hot);

    // ImGui's slider shows the number and takes typing. With both ends at the value, it moves
    // nothing.
    double number = draft.id == item ? draft.value : value;
    const double pinned = std::fmax(-largest_slider_value, std::fmin(number, largest_slider_value));
    const char* usual_format = options.whole ? "%.0f" : "%.6g";
    constexpr std::array hidden{ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                                ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive};
    for (const ImGuiCol part : hidden) ImGui::PushStyleColor(part, IM_COL32_BLACK_TRANS);
    const bool edited =
        ImGui::SliderScalar(label.c_str(), ImGuiDataType_Double, &number, &pinned, &pinned,
                            options.format != nullptr ? options.format : usual_format);
    ImGui::PopStyleColor(static_cast<int>(hidden.size()));
    mark(id);

    const bool types = ImGui::TempInputIsActive(item);
    if (edited && (types || was_typing)) draft = {item, number};
    if (draft.id == item) draft.frame = ImGui::GetFrameCount();
    if (types) return false;
    double wanted = 0;
    if (draft.id == item) {
        wanted = std::exchange(draft, {}).value;
        if (key_pressed(ImGuiKey_Escape) || std::isnan(wanted)) return false;
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        wanted = scale.value_at((ImGui::GetMousePos().x - box.low.x) / box.width());
    } else {
        return false;
    }
    wanted = std::max(low, std::min(options.whole ? std::round(wanted) : wanted, high));
    // Adding 0 turns a -0 into 0.
    return std::exchange(value, wanted + 0.0) != wanted;
}

}  // namespace runnel::viewer
