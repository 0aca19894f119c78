#include "viewer/editor/channel_slots.hpp"

#include <algorithm>

#include "runnel/sketch/load/read_data.hpp"
#include "runnel/sketch/shadertoy/folder.hpp"
#include "viewer/editor/channel_thumbnails.hpp"
#include "viewer/editor/shader_passes.hpp"
#include "viewer/ui/file_dialog.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

constexpr size_t slot_count = 4;
constexpr float slot_height = 46;

std::optional<ProjectPass::Kind> pass_with_slots(const SketchFiles& files,
                                                 const std::string& path) {
    const std::optional<ProjectPass::Kind> pass = pass_of_file(files, path);
    const bool is_read = files.kind() == SketchFiles::Kind::lone_shader
                             ? files.becomes_shader_folder()
                             : files.project() != nullptr;
    return is_read && pass != ProjectPass::Kind::common ? pass : std::nullopt;
}

std::string title_of_channel(const ProjectChannel& channel) {
    if (const auto drawing = drawing_pass_of(channel)) return folder_pass(*drawing).title;
    std::string source = source_of_channel(channel);
    if (is_media(channel.kind)) return std::filesystem::path(source).filename();
    source.front() = static_cast<char>(std::toupper(source.front()));
    return source;
}

/// What a slot shows in place of a thumbnail.
std::string badge_of_channel(const ProjectChannel& channel) {
    switch (channel.kind) {
        case ChannelKind::none: return "+";
        case ChannelKind::buffer: return {static_cast<char>('A' + channel.buffer)};
        case ChannelKind::cube_buffer:
        case ChannelKind::cube_map: return "cube";
        case ChannelKind::keyboard: return "keys";
        case ChannelKind::picture: return "2D";
        case ChannelKind::volume: return "3D";
        case ChannelKind::video:
        case ChannelKind::webcam: return "film";
        case ChannelKind::audio:
        case ChannelKind::microphone: return "wave";
    }
    return {};
}

/// Where the channel's media is on disk. A file outside a shader's folder does not count.
std::optional<std::string> file_of_channel(const SketchFiles& files,
                                           const ProjectChannel& channel) {
    if (!is_media(channel.kind)) return std::nullopt;
    if (files.project() == nullptr) return channel.path;
    const auto folder = std::filesystem::path(files.main_path()).parent_path();
    std::optional<std::string> file = find_media(channel.path, folder);
    return file && lies_in_folder(*file, folder / ".") ? file : std::nullopt;
}

/// The menu that a slot opens.
class SlotMenu {
public:
    SlotMenu(ShaderChanges& changes, const SketchFiles& files, ChannelSlot slot)
        : changes_(changes), files_(files), slot_(slot), bound_(changes.channel_in(files, slot)) {}

    void draw(FileDialog& dialog) {
        draw_sources();
        if (menu_item("Picture, video or sound...")) ask_for_file(dialog, false);
        if (menu_item("Cube map...")) ask_for_file(dialog, true);
        if (bound_.kind != ChannelKind::none) draw_sampler();
        if (files_.kind() == SketchFiles::Kind::lone_shader) {
            ImGui::Separator();
            wrapped_text("For more than a picture, the shader is first copied into a folder.");
        }
        if (key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    }

private:
    void edit(std::function<void(ProjectChannel&)> change) {
        changes_.edit_channel(files_, slot_, std::move(change));
    }

    void draw_sources() {
        for (const char* source :
             {"none", "buffer_a", "buffer_b", "buffer_c", "buffer_d", "cube_a", "keyboard"}) {
            const ProjectChannel choice = channel_of_source(source).value_or(ProjectChannel{});
            const bool is_bound = !is_media(bound_.kind) && source_of_channel(bound_) == source;
            const auto drawing = drawing_pass_of(choice);
            const bool is_new = drawing && (files_.project() == nullptr ||
                                            pass_of_kind(*files_.project(), *drawing) == nullptr);
            if (!menu_item(title_of_channel(choice), is_new ? "new" : "", is_bound)) continue;
            if (is_bound && !is_new) continue;
            edit([choice](ProjectChannel& channel) {
                if (channel.kind != choice.kind) channel = choice;
                channel.buffer = choice.buffer;
            });
        }
    }

    void ask_for_file(FileDialog& dialog, bool is_cube_map) {
        const auto bind = [changes = &changes_, files = files_, slot = slot_,
                           is_cube_map](const std::string& file) {
            changes->bind_media(files, {{slot, file, is_cube_map}});
        };
        dialog.show({.title = format_text("{} for {} of {}", is_cube_map ? "A cube map" : "A file",
                                          channel_key(slot_.index), folder_pass(slot_.pass).title),
                     .action = "Choose",
                     .help = is_cube_map ? "Choose the first face, such as sky.jpg, with sky_1.jpg "
                                           "to sky_5.jpg beside it."
                                         : "A picture, volume, video or sound.",
                     .on_chosen = bind});
    }

    /// A row of buttons, of which one is chosen. Returns the one that was pressed, if it is
    /// another.
    static std::optional<size_t> choice_row(const std::string& label,
                                            const std::vector<std::string>& options,
                                            size_t chosen) {
        std::optional<size_t> pressed;
        ImGui::AlignTextToFramePadding();
        text(label, color::faint);
        ImGui::SameLine(scaled(60));
        const float width = shared_width(static_cast<int>(options.size()));
        for (size_t index = 0; index < options.size(); ++index) {
            if (index > 0) ImGui::SameLine();
            if (button(options[index], "", width, index == chosen) && index != chosen)
                pressed = index;
        }
        return pressed;
    }

    void draw_sampler() {
        using Filter = TextureSampling::Filter;
        ImGui::Separator();
        const auto filter = static_cast<size_t>(bound_.sampling.filter);
        if (const auto picked = choice_row("Filter", channel_filters, filter)) {
            edit([chosen = static_cast<Filter>(*picked)](ProjectChannel& channel) {
                channel.sampling.filter = chosen;
            });
        }
        if (const auto picked =
                choice_row("Wrap", channel_wraps, bound_.sampling.repeats ? 1 : 0)) {
            edit([repeats = *picked == 1](ProjectChannel& channel) {
                channel.sampling.repeats = repeats;
            });
        }
        if (bound_.kind != ChannelKind::picture && bound_.kind != ChannelKind::cube_map &&
            bound_.kind != ChannelKind::video)
            return;
        ImGui::SetCursorPosX(scaled(60));
        if (checkbox("vflip", "The file's top row lies where y is 1", bound_.vflip))
            edit([on = bound_.vflip](ProjectChannel& channel) { channel.vflip = on; });
        ImGui::SameLine(0, scaled(20));
        if (checkbox("srgb", "Turn sRGB colours into linear light as they are read", bound_.srgb))
            edit([on = bound_.srgb](ProjectChannel& channel) { channel.srgb = on; });
    }

    ShaderChanges& changes_;
    const SketchFiles& files_;
    ChannelSlot slot_;
    ProjectChannel bound_;
};

}  // namespace

struct ChannelSlots::State {
    FileDialog dialog;
    std::array<ChannelThumbnail, slot_count> thumbnails;
    /// What was last drawn, and in which of ImGui's frames.
    std::array<Box, slot_count> boxes;
    ProjectPass::Kind pass = ProjectPass::Kind::image;
    int frame = -1;
};

ChannelSlots::ChannelSlots(ShaderChanges& changes)
    : changes_(changes), state_(std::make_unique<State>()) {}

ChannelSlots::~ChannelSlots() = default;

float ChannelSlots::height(const SketchFiles& files, const std::string& path) {
    return pass_with_slots(files, path) ? scaled(slot_height) + ImGui::GetStyle().ItemSpacing.y : 0;
}

std::optional<ChannelSlot> ChannelSlots::slot_at(ImVec2 point) const {
    if (state_->frame != ImGui::GetFrameCount()) return std::nullopt;
    for (size_t index = 0; index < slot_count; ++index) {
        const auto& [low, high] = state_->boxes.at(index);
        if (point.x >= low.x && point.x < high.x && point.y >= low.y && point.y < high.y)
            return ChannelSlot{state_->pass, index};
    }
    return std::nullopt;
}

void ChannelSlots::draw_slot(const SketchFiles& files, ChannelSlot slot, float width) {
    const ProjectChannel channel = changes_.channel_in(files, slot);
    const std::string key = channel_key(slot.index);
    const std::optional<std::string> file = file_of_channel(files, channel);
    const bool is_empty = channel.kind == ChannelKind::none;
    const bool is_missing = is_media(channel.kind) && !file;
    const std::string title = title_of_channel(channel);
    const std::string menu_name = key + " menu";

    if (ImGui::InvisibleButton(key.c_str(), {width, scaled(slot_height)}))
        ImGui::OpenPopup(menu_name.c_str());
    mark("slot:" + key);
    const bool is_lit = ImGui::IsItemHovered() || ImGui::IsPopupOpen(menu_name.c_str());
    const Box box =
        state_->boxes.at(slot.index) = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    tooltip(is_missing ? channel.path + " is not in the folder. Drop a file here to replace it."
            : file     ? *file
                       : "Click to choose, or drop a picture, video or sound here");
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    if (is_lit || !is_empty)
        drawing.AddRectFilled(box.low, box.high, is_lit ? color::hovered : color::raised,
                              scaled(4));
    if (is_empty) drawing.AddRect(box.low, box.high, color::line, scaled(4));

    Box rest = box.inset(scaled(4));
    const Box square = rest.cut_left(rest.height());
    drawing.AddRectFilled(square.low, square.high,
                          drawing_pass_of(channel) ? color::chosen : color::well, scaled(2));
    const bool has_thumbnail =
        file && media_kind_of(*file) == ChannelKind::picture &&
        state_->thumbnails.at(slot.index).draw(changes_.context().device, *file, square);
    if (has_thumbnail) {
        mark("thumbnail:" + key, square);
    } else {
        draw_text(square.middle(), {0.5, 0.5}, badge_of_channel(channel),
                  is_empty ? color::faint : color::text);
    }
    rest.cut_left(scaled(8));
    const ImVec2 start{rest.low.x, rest.middle().y};
    // A narrow slot still shows its channel's number.
    std::string label = key + (is_missing ? ", missing" : "");
    if (ImGui::CalcTextSize(label.c_str()).x > rest.width())
        label.replace(0, key.size() - 1, "Ch ");
    draw_text(start, {0, 1}, elided(label, rest.width()), is_missing ? color::error : color::faint);
    draw_text(start, {0, 0}, elided(title, rest.width()), is_empty ? color::faint : color::text);
    note_status("channels/" + key, is_missing ? title + " (missing)" : title);

    if (!ImGui::IsPopupOpen(menu_name.c_str())) return;
    const float menu_width = scaled(290);
    const float left = std::min(box.low.x, ImGui::GetIO().DisplaySize.x - menu_width);
    ImGui::SetNextWindowPos({left, box.low.y - scaled(4)}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSizeConstraints({menu_width, 0}, {menu_width, box.low.y - scaled(8)});
    if (!ImGui::BeginPopup(menu_name.c_str())) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(4), scaled(7)});
    SlotMenu(changes_, files, slot).draw(state_->dialog);
    ImGui::PopStyleVar();
    ImGui::EndPopup();
}

void ChannelSlots::draw(const SketchFiles& files, const std::string& path) {
    if (const std::optional<ProjectPass::Kind> pass = pass_with_slots(files, path)) {
        state_->pass = *pass;
        state_->frame = ImGui::GetFrameCount();
        note_status("channels/pass", folder_pass(*pass).title);
        const float width = shared_width(slot_count);
        for (size_t index = 0; index < slot_count; ++index) {
            if (index > 0) ImGui::SameLine();
            draw_slot(files, {*pass, index}, width);
        }
    }
    state_->dialog.draw();
}

}  // namespace runnel::viewer
