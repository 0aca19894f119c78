#include "viewer/editor/channel_drops.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/shadertoy/folder.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"
#include "viewer/session/player.hpp"

namespace runnel::viewer {
namespace {

/// How well a slot suits a dropped file, the best first.
enum class Fit { missing_alike, read_empty, holds_alike, holds_other, unread_empty, none };

bool code_reads(const ShaderChanges& changes, const SketchFiles& files, ChannelSlot slot) {
    const Player* running = changes.player();
    if (running == nullptr) return false;
    if (files.project() == nullptr) return !changes.input_field(files, slot.index).empty();
    const PassSpec* pass = find_named(running->sketch().step, folder_pass(slot.pass).name);
    const auto* code = pass != nullptr ? pass->as<CodePassSpec>() : nullptr;
    return code != nullptr && mentions_name(code->code, channel_key(slot.index));
}

/// Whether the code reads the channel as a `sampler2D`.
bool is_flat(ChannelKind kind) {
    return kind == ChannelKind::picture || kind == ChannelKind::video ||
           kind == ChannelKind::audio || kind == ChannelKind::webcam ||
           kind == ChannelKind::microphone;
}

bool is_stand_in(const SketchFiles& files, const ProjectChannel& channel) {
    if (!is_media(channel.kind)) return true;
    const auto folder = std::filesystem::path(files.main_path()).parent_path();
    return files.project() != nullptr && !find_media(channel.path, folder);
}

Fit fit_of(const ShaderChanges& changes, const SketchFiles& files, ChannelSlot slot,
           ChannelKind dropped) {
    const ProjectChannel bound = changes.channel_in(files, slot);
    const bool is_read = code_reads(changes, files, slot);
    if (bound.kind == ChannelKind::none) return is_read ? Fit::read_empty : Fit::unread_empty;
    // A buffer or the keyboard is never replaced, nor is a sampler of another type.
    const bool is_alike = bound.kind == dropped;
    if (!is_read || !(is_alike || (is_flat(bound.kind) && is_flat(dropped)))) return Fit::none;
    const bool is_sound = bound.kind == ChannelKind::audio || bound.kind == ChannelKind::microphone;
    const bool has_same_use = is_sound == (dropped == ChannelKind::audio);
    if (!has_same_use) return Fit::holds_other;
    return is_stand_in(files, bound) ? Fit::missing_alike : Fit::holds_alike;
}

/// Among equals, Image comes before the buffers, and a lower channel before a higher one.
std::optional<ChannelSlot> best_slot(const ShaderChanges& changes, const SketchFiles& files,
                                     ChannelKind dropped, const std::vector<MediaChoice>& taken) {
    std::optional<ChannelSlot> best;
    Fit best_fit = Fit::none;
    for (const FolderPass& pass : folder_passes()) {
        const bool is_present = files.project() != nullptr
                                    ? pass_of_kind(*files.project(), pass.kind) != nullptr
                                    : pass.kind == ProjectPass::Kind::image;
        if (!is_present || pass.kind == ProjectPass::Kind::common ||
            pass.kind == ProjectPass::Kind::sound)
            continue;
        for (ChannelSlot slot{pass.kind}; slot.index < ProjectPass().channels.size();
             ++slot.index) {
            const Fit fit = fit_of(changes, files, slot, dropped);
            if (fit >= best_fit || std::ranges::count(taken, slot, &MediaChoice::slot) > 0)
                continue;
            best = slot;
            best_fit = fit;
        }
    }
    return best;
}

}  // namespace

std::vector<std::string> drop_on_shader(ShaderChanges& changes, const SketchFiles& files,
                                        std::vector<std::string> dropped,
                                        std::optional<ChannelSlot> slot) {
    if (files.kind() == SketchFiles::Kind::sketch) return dropped;
    std::vector<std::string> others;
    std::vector<MediaChoice> choices;
    std::vector<std::string> faces;
    // This also puts a cube map's first face before its others.
    std::ranges::sort(dropped);
    for (const std::string& file : dropped) {
        const ChannelKind kind = media_kind_of(file);
        if (kind == ChannelKind::none) others.push_back(file);
        if (kind == ChannelKind::none || std::ranges::count(faces, file) > 0) continue;
        if (!slot || !choices.empty()) slot = best_slot(changes, files, kind, choices);
        if (!slot) {
            changes.context().show_error(format_text(
                "the shader has no free channel for {}; open the editor, and drop it on a slot",
                file));
            continue;
        }
        // The code reads such a slot as a `samplerCube`, so a picture there is a first face.
        const bool is_cube_map = kind == ChannelKind::picture &&
                                 changes.channel_in(files, *slot).kind == ChannelKind::cube_map;
        if (is_cube_map) faces = channel_files(default_channel(ChannelKind::cube_map, file));
        choices.push_back({*slot, file, is_cube_map});
    }
    if (!choices.empty()) changes.bind_media(files, choices);
    return others;
}

}  // namespace runnel::viewer
