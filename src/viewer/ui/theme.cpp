#include "viewer/ui/theme.hpp"

#include <cmath>

#include "viewer/ui/files.hpp"

namespace runnel::viewer {
namespace {

constexpr float text_size = 16;
constexpr float code_size = 14;
float theme_scale = 1;

void add_font(std::string_view file, float pixels) {
    // Latin, Greek and Cyrillic, and then dashes and quotes.
    static constexpr std::array<ImWchar, 5> ranges{0x20, 0x52f, 0x2010, 0x2026, 0};
    const std::string_view bytes = embedded_files().at(file);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15F;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()),
                                               static_cast<int>(bytes.size()), pixels, &config,
                                               ranges.data());
}

void set_colors(ImGuiStyle& style) {
    const auto paint = [&](ImU32 value, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts)
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(value);
    };
    ImGui::StyleColorsDark(&style);
    paint(color::text, {ImGuiCol_Text});
    paint(color::faint, {ImGuiCol_TextDisabled});
    paint(color::panel, {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
    paint(IM_COL32(35, 38, 48, 255), {ImGuiCol_PopupBg});
    paint(color::raised, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TableHeaderBg});
    paint(color::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                           ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
    paint(color::chosen, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive});
    paint(color::line, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight,
                        ImGuiCol_TableBorderStrong});
    paint(color::accent, {ImGuiCol_CheckMark});
    paint(IM_COL32(48, 112, 156, 255), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    paint(color::shade, {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply_theme(float scale, float pixels_per_unit) {
    theme_scale = scale;
    ImGuiIO& io = ImGui::GetIO();
    io.Fonts->Clear();
    for (const char* file : {"Roboto-Regular.ttf", "Roboto-Medium.ttf"}) {
        add_font(file, std::round(text_size * scale * pixels_per_unit));
    }
    add_font("DejaVuSansMono.ttf", std::round(code_size * scale * pixels_per_unit));
    io.FontGlobalScale = 1 / pixels_per_unit;

    ImGuiStyle style;
    set_colors(style);
    style.WindowPadding = {12, 8};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 4};
    style.WindowBorderSize = 0;
    style.WindowMinSize = {8, 8};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;
    style.ScaleAllSizes(scale);
    ImGui::GetStyle() = style;
}

float scaled(float length) {
    return std::round(length * theme_scale);
}

ImFont* code_font() {
    return ImGui::GetIO().Fonts->Fonts[2];
}

ImFont* heading_font() {
    return ImGui::GetIO().Fonts->Fonts[1];
}

}  // namespace runnel::viewer
