#include "viewer/editor/shader_changes.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/shadertoy/folder.hpp"
#include "viewer/canvas/saving.hpp"
#include "viewer/editor/shader_folder_files.hpp"
#include "viewer/session/player.hpp"

namespace runnel::viewer {
namespace {

std::string binding_notice(ChannelSlot slot, const ProjectChannel& channel) {
    const std::string place =
        format_text("{} of {}", channel_key(slot.index), folder_pass(slot.pass).title);
    if (channel.kind == ChannelKind::none) return place + " is empty";
    const auto drawing = drawing_pass_of(channel);
    const std::filesystem::path source =
        drawing ? folder_pass(*drawing).title : source_of_channel(channel);
    return format_text("{} is in {}", source.filename().string(), place);
}

}  // namespace

void ShaderChanges::tell(const std::string& notice) {
    notice_ = notice;
    context_.notify(notice);
}

void ShaderChanges::require_saved(const std::string& path) const {
    for (const std::string& edited : unsaved_()) {
        if (same_file(edited, path))
            throw_input_error("{} has edits that are not saved; save or revert them first", path);
    }
}

std::string ShaderChanges::input_field(const SketchFiles& files, size_t index) const {
    const Player* running = player();
    if (files.kind() != SketchFiles::Kind::lone_shader || running == nullptr) return {};
    const Sketch& sketch = running->sketch();
    for (const PassSpec& pass : sketch.step) {
        const auto* shader = pass.as<ShadertoyPassSpec>();
        if (shader == nullptr) continue;
        // Only a field that takes a picture has a size of its own among the params.
        const std::string& field = shader->channels.at(index).field;
        if (find_named(sketch.params, field + "_width") != nullptr) return field;
    }
    return {};
}

ProjectChannel ShaderChanges::channel_in(const SketchFiles& files, ChannelSlot slot) const {
    if (const ShaderProject* project = files.project()) {
        const ProjectPass* pass = pass_of_kind(*project, slot.pass);
        return pass != nullptr ? pass->channels.at(slot.index) : ProjectChannel{};
    }
    const std::string field = input_field(files, slot.index);
    if (field.empty() || !player()->launch().inputs.contains(field)) return {};
    return default_channel(ChannelKind::picture,
                           std::filesystem::absolute(player()->launch().inputs.at(field)));
}

std::string ShaderChanges::copy_to_folder(SketchFiles files) const {
    for (const SketchFiles::File& file : files.files()) require_saved(file.path);
    try {
        // The last save may not have been loaded yet.
        files.load();
    } catch (const InputError&) {
        // The copy has the same mistake, and shows it.
    }
    if (!files.becomes_shader_folder()) {
        throw_input_error(
            "{} cannot be a pass of a shader folder, so it takes only pictures, in the samplers "
            "that it reads",
            files.main_path());
    }
    std::string folder =
        files.copy_to(unused_file_name("my-" + short_name_of(files.main_path()), ""));
    if (files.kind() != SketchFiles::Kind::lone_shader) return folder;
    for (ChannelSlot slot; slot.index < ProjectPass().channels.size(); ++slot.index) {
        const ProjectChannel input = channel_in(files, slot);
        if (media_kind_of(input.path) == ChannelKind::picture) import_media(folder, slot, input);
    }
    return folder;
}

void ShaderChanges::make(const SketchFiles& files, Change change) {
    context_.later([this, files, change = std::move(change)] {
        if (files.on_disk() && files.kind() == SketchFiles::Kind::shader_folder) {
            return tell(change(std::filesystem::path(files.main_path()).parent_path() / "."));
        }
        const std::string folder = copy_to_folder(files);
        tell(format_text("{}, in the copy {}", change(folder), folder));
        switch_to(folder);
    });
}

void ShaderChanges::add_pass(const SketchFiles& files, ProjectPass::Kind pass) {
    make(files, [this, pass](const std::filesystem::path& folder) {
        create_pass_file(folder, pass);
        added_ = pass;
        return "Added " + folder_pass(pass).title;
    });
}

std::optional<std::string> ShaderChanges::take_added_file(const SketchFiles& files) {
    if (!added_ || files.kind() != SketchFiles::Kind::shader_folder) return std::nullopt;
    const std::string path =
        std::filesystem::path(files.main_path()).replace_filename(folder_pass(*added_).file());
    const auto file = std::ranges::find(files.files(), path, &SketchFiles::File::path);
    if (file == files.files().end() || !file->bytes) return std::nullopt;
    added_.reset();
    return path;
}

void ShaderChanges::edit_channel(const SketchFiles& files, ChannelSlot slot,
                                 std::function<void(ProjectChannel&)> edit) {
    make(files, [this, slot, edit = std::move(edit)](const std::filesystem::path& folder) {
        require_saved((folder / shader_manifest_name).lexically_normal());
        return binding_notice(slot, rewrite_channel(folder, slot, edit));
    });
}

void ShaderChanges::bind_media(const SketchFiles& files, const std::vector<MediaChoice>& choices) {
    const auto bind = [this, files, choices] {
        std::vector<std::pair<ChannelSlot, ProjectChannel>> media;
        std::vector<std::string> as_inputs;
        for (const auto& [slot, file, is_cube_map] : choices) {
            media.emplace_back(slot, channel_of_media(file, is_cube_map));
            const std::string field = input_field(files, slot.index);
            if (media.back().second.kind != ChannelKind::picture || field.empty()) continue;
            as_inputs.push_back(
                format_text("{} is in {}", std::filesystem::path(file).filename().string(), field));
        }
        if (as_inputs.size() == choices.size()) {
            const std::string notice = format_text("{}", fmt::join(as_inputs, "; "));
            context_.dismiss_errors();
            for (const MediaChoice& choice : choices)
                player()->load_data(choice.file, input_field(files, choice.slot.index), notice);
            return;
        }
        make(files, [this, media](const std::filesystem::path& folder) {
            require_saved((folder / shader_manifest_name).lexically_normal());
            std::vector<std::string> notices;
            notices.reserve(media.size());
            for (const auto& [slot, channel] : media)
                notices.push_back(binding_notice(slot, import_media(folder, slot, channel)));
            return format_text("{}", fmt::join(notices, "; "));
        });
    };
    context_.later(bind, "Loading");
}

}  // namespace runnel::viewer
