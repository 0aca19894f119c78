// Copying a sketch's files into a new folder.
#include <algorithm>

#include "runnel/io/streams/file.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/load/read_data.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/shadertoy/folder.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"

namespace runnel {
namespace {

namespace fs = std::filesystem;

/// What writes each file, by its path in the folder.
using FileWriters = std::map<fs::path, std::function<void(std::ostream&)>>;

void require_new_or_empty(const fs::path& folder) {
    if (folder.empty()) throw_input_error("the folder's name is empty");
    std::error_code error;
    if (!is_taken(folder)) return;
    if (!fs::is_directory(folder, error) || !fs::is_empty(folder, error)) {
        throw_input_error("{} already exists and is not an empty folder; choose another name",
                          folder.string());
    }
}

/// The path from the folder of the file `main`.
fs::path path_from(const std::string& main, const std::string& path) {
    return fs::absolute(path).lexically_normal().lexically_relative(
        fs::absolute(main).lexically_normal().parent_path());
}

bool is_name_in_shader_folder(const fs::path& inside) {
    return folder_pass_in(inside.native()) != nullptr || inside == shader_manifest_name ||
           inside == manifest_name;
}

/// Gives a channel the path at which its media was found, in place of its place on the site.
void name_media_as_found(ProjectChannel& channel, const std::string& main) {
    std::vector<std::string> found;
    for (const std::string& name : channel_files(channel)) {
        if (const auto file = find_media(name, fs::path(main).parent_path()))
            found.push_back(path_from(main, *file));
    }
    if (found.empty()) return;
    ProjectChannel renamed = channel;
    renamed.path = found.front();
    if (channel_files(renamed) == found) channel = std::move(renamed);
}

void add_shader_files(const ShaderProject& project, FileWriters& writers) {
    for (const auto& [inside, write] : writers) {
        if (!is_name_in_shader_folder(inside)) continue;
        throw_input_error("{} uses {}, a name that a shader folder needs; rename that file",
                          project.path, inside.string());
    }
    const auto add = [&](const fs::path& inside, const std::string& bytes) {
        writers[inside] = [bytes](std::ostream& out) { out << bytes; };
    };
    add(shader_manifest_name, shader_manifest_text(project));
    for (const ProjectPass& pass : project.passes) add(folder_pass(pass.kind).file(), pass.code);
}

void write_all_or_none(const fs::path& folder, const FileWriters& writers) {
    std::vector<PendingFile> pending;
    for (const auto& [inside, write] : writers) {
        std::error_code error;
        fs::create_directories((folder / inside).parent_path(), error);
        if (error) throw_input_error("{}: cannot create it: {}", folder.string(), error.message());
        pending.emplace_back(folder / inside, write);
    }
    for (PendingFile& file : pending) file.commit();
}

}  // namespace

bool SketchFiles::becomes_shader_folder() const {
    if (kind_ != Kind::lone_shader) return kind_ != Kind::sketch;
    const auto takes_a_name = [this](const File& file) {
        return file.path != main_ && is_name_in_shader_folder(path_from(main_, file.path));
    };
    const auto has_main_image = [](const File& file) {
        return file.bytes && file.bytes->find("mainImage") != std::string::npos;
    };
    return !needs_lone_reader_ && std::ranges::any_of(files_, has_main_image) &&
           std::ranges::none_of(files_, takes_a_name);
}

ShaderProject SketchFiles::project_of_copy() const {
    ShaderProject project{.path = main_};
    if (kind_ == Kind::lone_shader) {
        project.passes.push_back({ProjectPass::Kind::image, files_.at(0).bytes.value_or("")});
    } else if (project_) {
        project = *project_;
    } else {
        throw_input_error("{} is not a Shadertoy export, so it cannot be copied", main_);
    }
    if (project.title.empty()) project.title = short_name_of(main_);
    for (ProjectPass& pass : project.passes) {
        for (ProjectChannel& channel : pass.channels) name_media_as_found(channel, main_);
    }
    return project;
}

std::string SketchFiles::copy_to(const fs::path& folder) const {
    require_new_or_empty(folder);
    const bool converts = kind_ != Kind::shader_folder && becomes_shader_folder();
    const auto place_of = [&](const std::string& path) {
        const fs::path inside = path_from(main_, path);
        if (*inside.begin() == "..") {
            throw_input_error(
                "the sketch uses {}, which lies outside its folder, so a copy would lose it", path);
        }
        return path == main_ && kind_ == Kind::sketch ? manifest_name : inside;
    };
    const auto refuse_link_out = [&](const std::string& path) {
        if (!on_disk_ || path == main_ || is_inside(path)) return;
        throw_input_error(
            "the sketch uses {}, a link to {} outside its folder, which a copy would pass on; "
            "put that file in the link's place",
            path, real_path_of(path).string());
    };
    FileWriters writers;
    for (const File& file : files_) {
        const fs::path place = place_of(file.path);
        if (!file.bytes || (converts && file.path == main_)) continue;
        refuse_link_out(file.path);
        writers[place] = [&file](std::ostream& out) { out << *file.bytes; };
    }
    for (const std::string& file : media_files()) {
        const fs::path place = place_of(file);
        refuse_link_out(file);
        writers.try_emplace(place, std::bind_front(copy_file_into, fs::path(file)));
    }
    for (const auto& [field, data] : data_files_)
        writers[place_of(readable_file(data))] = std::bind_front(copy_data_file, std::cref(data));
    if (converts) add_shader_files(project_of_copy(), writers);
    write_all_or_none(folder, writers);
    return kind_ == Kind::lone_shader && !converts ? folder / fs::path(main_).filename() : folder;
}

}  // namespace runnel
