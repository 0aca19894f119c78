#include "viewer/session/save_as.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/file.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/load/read_data.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"

namespace runnel::viewer {
namespace {

namespace fs = std::filesystem;
using EditedBytes = std::map<std::string, std::string>;

fs::path folder_of_sketch(const SketchFiles& files) {
    return fs::absolute(files.main_path()).lexically_normal().parent_path();
}

fs::path path_within(const std::string& path, const SketchFiles& files) {
    return fs::absolute(path).lexically_normal().lexically_relative(folder_of_sketch(files));
}

PendingFile stage_copy(const fs::path& place, const std::string& original,
                       const EditedBytes& edits) {
    std::error_code error;
    fs::create_directories(place.parent_path(), error);
    if (error)
        throw_input_error("{}: cannot create it: {}", place.parent_path().string(),
                          error.message());
    return {place, [&](std::ostream& out) {
                if (!edits.contains(original)) return copy_file_into(original, out);
                out << edits.at(original);
            }};
}

/// The shader's includes and pictures go beside its copy, unless they are there already.
SavedCopy save_shader_as(const SketchFiles& files, fs::path target, const EditedBytes& edits) {
    const std::string extension = fs::path(files.main_path()).extension();
    const bool is_export = files.kind() == SketchFiles::Kind::shader_export;
    if (!has_shadertoy_extension(target) ||
        (lower_case(target.extension().native()) == ".json") != is_export)
        target += extension;
    if (is_taken(target))
        throw_input_error("{} already exists; choose another name", target.filename().string());
    SavedCopy copy{target};
    std::map<fs::path, std::string> originals{{target, files.main_path()}};
    for (const std::string& path : files.paths_on_disk()) {
        const fs::path place = (target.parent_path() / path_within(path, files)).lexically_normal();
        if (path == files.main_path() || same_file(place, path)) continue;
        if (*path_within(path, files).begin() == ".." ||
            !lies_in_folder(path, folder_of_sketch(files))) {
            throw_input_error("the shader uses {}, outside its folder, so save it in {}", path,
                              folder_of_sketch(files).string());
        }
        if (place != target && !is_taken(place)) {
            originals[place] = path;
        } else if (place == target || edits.contains(path) || read_file(place) != read_file(path)) {
            throw_input_error(
                "the shader uses {}, and that name is taken there; choose another folder",
                path_within(path, files).string());
        }
    }
    std::vector<PendingFile> pending;
    for (const auto& [place, original] : originals) {
        pending.push_back(stage_copy(place, original, edits));
        copy.places[original] = place;
    }
    for (PendingFile& file : pending) file.commit();
    return copy;
}

SavedCopy save_folder_as(const SketchFiles& files, const fs::path& target,
                         const EditedBytes& edits) {
    SavedCopy copy{files.copy_to(target)};
    if (!files.on_disk()) return copy;
    const std::string main = SketchFiles::find(copy.name).main_path();
    const auto place_of = [&](const std::string& path) {
        return path == files.main_path() ? fs::path(main) : target / path_within(path, files);
    };
    for (const SketchFiles::File& file : files.files())
        copy.places[file.path] = place_of(file.path);
    // A file that only the edits refer to is not among the sketch's yet, so this goes by folder.
    for (const auto& edit : edits) {
        const std::string& path = edit.first;
        const bool is_used = std::ranges::count(files.files(), path, &SketchFiles::File::path) > 0;
        const bool is_beside = !path_within(path, files).has_parent_path();
        const fs::path place = place_of(path);
        if (!is_used && (!is_beside || is_taken(place))) continue;
        stage_copy(place, path, edits).commit();
    }
    return copy;
}

}  // namespace

bool is_single_file(const SketchFiles& files) {
    return files.on_disk() && has_shadertoy_extension(files.main_path());
}

SavedCopy save_sketch_as(SketchFiles files, fs::path target, const EditedBytes& edits) {
    try {
        files.load();
    } catch (const InputError& error) {
        throw_input_error("which files to copy is not known until the sketch loads: {}",
                          error.what());
    }
    return is_single_file(files) ? save_shader_as(files, std::move(target), edits)
                                 : save_folder_as(files, target, edits);
}

}  // namespace runnel::viewer
