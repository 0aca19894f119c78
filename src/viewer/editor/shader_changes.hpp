#pragma once

#include <filesystem>
#include <utility>

#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/shadertoy/project.hpp"
#include "viewer/session/viewer_context.hpp"

namespace runnel::viewer {

class Player;

/// One channel of one pass.
struct ChannelSlot {
    ProjectPass::Kind pass = ProjectPass::Kind::image;
    size_t index = 0;

    bool operator==(const ChannelSlot&) const = default;
};

/// A picture, volume, video or sound for a slot.
struct MediaChoice {
    ChannelSlot slot;
    std::string file;
    /// The file is the first of six faces.
    bool is_cube_map = false;
};

/// What slots, menus and drops do to a shader's files. A change is made between frames, and the
/// viewer then reloads as after any save. A shader that is not a folder on disk is first copied to
/// one, in the current folder.
class ShaderChanges {
public:
    /// `unsaved` lists the files that have edits in the editor. No change touches those.
    ShaderChanges(ViewerContext& context, std::function<std::vector<std::string>()> unsaved)
        : context_(context), unsaved_(std::move(unsaved)) {}

    /// The application sets these two. The first gives the player of the files that are being
    /// edited, or null if they do not run. The second goes on from a copy of those files.
    std::function<Player*()> player = [] { return nullptr; };
    std::function<void(const std::string& folder)> switch_to;

    ViewerContext& context() const { return context_; }

    void add_pass(const SketchFiles& files, ProjectPass::Kind pass);
    /// `edit` gets the channel as it is on disk. A buffer that it binds is added if it is absent.
    void edit_channel(const SketchFiles& files, ChannelSlot slot,
                      std::function<void(ProjectChannel&)> edit);
    /// Copies the files into the folder, and binds them. A lone shader takes pictures as inputs
    /// instead.
    void bind_media(const SketchFiles& files, const std::vector<MediaChoice>& choices);
    /// The field that takes a picture for this channel of a lone shader; empty if there is none.
    std::string input_field(const SketchFiles& files, size_t index) const;
    /// What the slot holds. The path of a lone shader's input is absolute.
    ProjectChannel channel_in(const SketchFiles& files, ChannelSlot slot) const;

    /// The file of the pass that was last added, once `files` have it.
    std::optional<std::string> take_added_file(const SketchFiles& files);
    /// What the last change did, to be told again after the reload that it causes.
    std::string take_notice() { return std::exchange(notice_, {}); }

private:
    /// Returns a notice.
    using Change = std::function<std::string(const std::filesystem::path& folder)>;

    void make(const SketchFiles& files, Change change);
    /// Returns the new folder.
    std::string copy_to_folder(SketchFiles files) const;
    void require_saved(const std::string& path) const;
    void tell(const std::string& notice);

    ViewerContext& context_;
    std::function<std::vector<std::string>()> unsaved_;
    std::optional<ProjectPass::Kind> added_;
    std::string notice_;
};

}  // namespace runnel::viewer
