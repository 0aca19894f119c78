#include "viewer/editor/shader_passes.hpp"

#include <algorithm>

#include "runnel/sketch/shadertoy/folder.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {
namespace {

std::vector<ProjectPass::Kind> passes_to_add(const SketchFiles& files) {
    using Kind = ProjectPass::Kind;
    std::vector<Kind> kinds;
    if (!files.becomes_shader_folder()) return kinds;
    for (const FolderPass& pass : folder_passes()) {
        const bool is_present = std::ranges::any_of(files.files(), [&](const auto& file) {
            return file.bytes && pass_of_file(files, file.path) == pass.kind;
        });
        // A Sound pass is kept but not played, so none is offered.
        if (!is_present && pass.kind != Kind::sound) kinds.push_back(pass.kind);
    }
    return kinds;
}

}  // namespace

std::optional<ProjectPass::Kind> pass_of_file(const SketchFiles& files, const std::string& path) {
    if (files.kind() == SketchFiles::Kind::lone_shader && path == files.main_path())
        return ProjectPass::Kind::image;
    if (files.kind() != SketchFiles::Kind::shader_folder) return std::nullopt;
    const std::filesystem::path file(path);
    const FolderPass* pass = folder_pass_in(file.filename().native());
    const bool is_beside =
        file.parent_path() == std::filesystem::path(files.main_path()).parent_path();
    return pass != nullptr && is_beside ? std::optional(pass->kind) : std::nullopt;
}

std::optional<std::string> pass_title(const SketchFiles& files, const std::string& path) {
    const std::optional<ProjectPass::Kind> pass = pass_of_file(files, path);
    if (!pass || files.kind() != SketchFiles::Kind::shader_folder) return std::nullopt;
    return folder_pass(*pass).title;
}

void sort_by_pass(const SketchFiles& files, std::vector<std::string>& paths) {
    std::ranges::stable_sort(paths, {}, [&](const std::string& path) {
        const std::optional<ProjectPass::Kind> pass = pass_of_file(files, path);
        return pass ? static_cast<size_t>(*pass) : folder_passes().size();
    });
}

bool can_add_pass(const SketchFiles& files) {
    return !passes_to_add(files).empty();
}

void draw_pass_choices(ShaderChanges& changes, const SketchFiles& files) {
    for (const ProjectPass::Kind pass : passes_to_add(files)) {
        if (menu_item(folder_pass(pass).title)) changes.add_pass(files, pass);
        if (files.kind() != SketchFiles::Kind::shader_folder)
            tooltip("Goes on in a copy of the shader, which is a folder with a file for each pass");
    }
}

}  // namespace runnel::viewer
