#include "runnel/sketch/load/sketch_files.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/embedded.hpp"
#include "runnel/core/named.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/io/streams/file.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/load/manifest.hpp"
#include "runnel/sketch/load/read_data.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"

namespace runnel {
namespace {

namespace fs = std::filesystem;

/// A sketch's file is text, or at most a picture for a Shadertoy channel.
constexpr int64_t largest_sketch_file = int64_t{64} << 20;
constexpr std::string_view shader_extensions = ".glsl .frag .vert .comp .geom .tesc .tese";

bool has_extension_in(std::string_view extensions, const fs::path& path) {
    return path.has_extension() && listed(extensions, lower_case(path.extension().string()));
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

void require_new_or_empty(const fs::path& folder) {
    if (folder.empty()) throw_input_error("the folder's name is empty");
    std::error_code error;
    if (!fs::exists(fs::symlink_status(folder, error))) return;
    if (!fs::is_directory(folder, error) || !fs::is_empty(folder, error)) {
        throw_input_error("{} already exists and is not an empty folder; choose another name",
                          folder.string());
    }
}

}  // namespace

std::optional<std::string> read_if_present(const std::string& path) {
    return is_file(path) ? std::optional(read_file(path, largest_sketch_file)) : std::nullopt;
}

std::string sketch_of_checkpoint(const std::string& path) {
    const Checkpoint checkpoint = load_checkpoint_header(path);
    if (!checkpoint.carried_files.empty()) return path;
    if (fs::path(checkpoint.source).is_absolute() && !is_file(checkpoint.source)) {
        throw_input_error("the checkpoint's sketch is no longer at {}; name the sketch too",
                          checkpoint.source);
    }
    return checkpoint.source;
}

SketchFiles SketchFiles::builtin(const std::string& name) {
    const std::string path = format_text("{}{}/{}", builtin_folder, name, manifest_name);
    if (!read_embedded(path)) {
        throw_input_error("'{}' is not a sketch folder, a file or a built-in sketch; {}", name,
                          suggest(name, builtin_sketch_names()));
    }
    return {path, false};
}

SketchFiles SketchFiles::embedded(std::string_view folder) {
    return {format_text("assets/{}/{}", folder, manifest_name), false};
}

SketchFiles SketchFiles::from_dict(std::string manifest, std::set<std::string> chosen_files) {
    SketchFiles files(std::string(dict_manifest_name), true);
    files.given_texts_[files.main_] = std::move(manifest);
    files.chosen_files_ = std::move(chosen_files);
    return files;
}

SketchFiles SketchFiles::find(const std::string& name) {
    const fs::path inside = fs::path(name) / manifest_name;
    if (is_file(inside)) return {inside.lexically_normal(), true};
    if (is_file(name)) {
        if (lower_case(name).ends_with(".toml") || has_shadertoy_extension(name)) {
            return {fs::path(name).lexically_normal(), true};
        }
        if (is_checkpoint(name)) {
            SketchFiles files(std::string(dict_manifest_name), false);
            files.given_texts_ = load_checkpoint_header(name).carried_files;
            if (!files.given_texts_.empty()) return files;
        }
        throw_input_error(
            "{} is not a sketch: give a folder that has a {}, a .toml file, or a Shadertoy .glsl "
            "or .json",
            name, manifest_name);
    }
    std::error_code ignored;
    if (fs::is_directory(name, ignored) && std::ranges::count(builtin_sketch_names(), name) == 0) {
        throw_input_error("the folder {} has no {}", name, manifest_name);
    }
    return builtin(name);
}

bool SketchFiles::is_inside(const std::string& path) const {
    return lies_in_folder(path, fs::absolute(main_).parent_path());
}

std::optional<std::string> SketchFiles::read_allowed(const std::string& path) const {
    const fs::path real = real_path_of(path);
    const bool is_main = path == main_ && real.extension() == fs::path(main_).extension();
    const bool is_channel_picture =
        has_extension_in(".json", main_) && has_extension_in(".png .jpg .jpeg", real);
    if (is_main || is_channel_picture || is_inside(path) ||
        has_extension_in(shader_extensions, real)) {
        return read_if_present(path);
    }
    throw_input_error(
        "{} leads outside the sketch's folder, to a file that is not a shader ({}); move that file "
        "into the folder, or give it one of those extensions",
        path, shader_extensions);
}

std::vector<std::string> SketchFiles::paths_on_disk() const {
    std::vector<std::string> paths;
    for (const File& file : files_) {
        if (on_disk_ && file.bytes && !given_texts_.contains(file.path)) paths.push_back(file.path);
    }
    for (const auto& [field, data] : data_files_) {
        if (!data.is_embedded) paths.push_back(file_of_source(data.source));
    }
    return paths;
}

std::optional<std::string> SketchFiles::read_source(const std::string& path) const {
    if (given_texts_.contains(path)) return given_texts_.at(path);
    if (on_disk_) return read_allowed(path);
    return given_texts_.empty() ? read_embedded(path) : std::nullopt;
}

void SketchFiles::locate_data_files(Sketch& sketch) const {
    for (auto& [field, data] : sketch.data_files) {
        data.is_embedded = !on_disk_ && given_texts_.empty();
        if (data.is_embedded) continue;
        if (!chosen_files_.contains(data.source)) data.folder = fs::absolute(main_).parent_path();
        // The program may change its working folder before it restarts the run.
        data.source = fs::absolute(data.source);
        data.stamp = present_stamp(data);
    }
}

Sketch SketchFiles::load() {
    files_.clear();
    data_files_.clear();
    const FileReader read = [this](const std::string& path) {
        const auto known = std::ranges::find(files_, path, &File::path);
        if (known != files_.end()) return known->bytes;
        // The file is listed before it is read, so that it is watched even if reading throws.
        File& file = files_.emplace_back(File{path});
        return file.bytes = read_source(path);
    };
    if (!read(main_)) throw_input_error("cannot find {}", main_);
    Sketch sketch =
        has_shadertoy_extension(main_) ? read_shadertoy(main_, read) : read_manifest(main_, read);
    for (const File& file : files_) {
        sketch.digest = stable_hash(file.bytes.value_or(""), sketch.digest);
    }
    sketch.source = on_disk_ ? std::filesystem::absolute(main_).lexically_normal().string()
                             : short_name_of(main_);
    if (!given_texts_.empty()) {
        sketch.source = main_;
        for (const File& file : files_) {
            if (file.bytes) sketch.carried_files[file.path] = *file.bytes;
        }
    }
    locate_data_files(sketch);
    data_files_ = sketch.data_files;
    return sketch;
}

bool SketchFiles::changed() {
    if (!on_disk_) return false;
    std::vector<File> seen;
    for (const File& file : files_) {
        try {
            seen.push_back({file.path, read_source(file.path)});
        } catch (const InputError&) {
            seen.push_back({file.path});
        }
    }
    // A data file may be large, so its stamp stands for its bytes.
    for (const auto& [field, data] : data_files_) {
        std::string stamp = present_stamp(data);
        if (stamp != data.stamp) seen.push_back({data.source, std::move(stamp)});
    }
    return std::exchange(last_seen_, seen) == seen && seen != files_;
}

std::string SketchFiles::copy_to(const fs::path& folder) const {
    require_new_or_empty(folder);
    const fs::path home = fs::absolute(main_).lexically_normal().parent_path();
    const bool is_shadertoy = has_shadertoy_extension(main_);
    const auto place_of = [&](const std::string& path) {
        const fs::path inside = fs::absolute(path).lexically_normal().lexically_relative(home);
        if (*inside.begin() == "..") {
            throw_input_error(
                "the sketch uses {}, which lies outside its folder, so a copy would lose it", path);
        }
        return folder / (path == main_ && !is_shadertoy ? manifest_name : inside);
    };
    std::map<fs::path, std::function<void(std::ostream&)>> copies;
    for (const File& file : files_) {
        const fs::path place = place_of(file.path);
        if (!file.bytes) continue;
        if (on_disk_ && file.path != main_ && !is_inside(file.path)) {
            throw_input_error(
                "the sketch uses {}, a link to {} outside its folder, which a copy would pass on; "
                "put that file in the link's place",
                file.path, real_path_of(file.path).string());
        }
        copies[place] = [&file](std::ostream& out) { out << *file.bytes; };
    }
    for (const auto& [field, data] : data_files_)
        copies[place_of(readable_file(data))] = std::bind_front(copy_data_file, std::cref(data));
    std::vector<PendingFile> pending;
    for (const auto& [place, write] : copies) {
        std::error_code error;
        fs::create_directories(place.parent_path(), error);
        if (error) throw_input_error("{}: cannot create it: {}", folder.string(), error.message());
        pending.emplace_back(place, write);
    }
    for (PendingFile& file : pending) file.commit();
    return is_shadertoy ? folder / fs::path(main_).filename() : folder;
}

std::vector<std::string> builtin_sketch_names() {
    std::vector<std::string> names;
    for (const auto& [path, text] : embedded_files()) {
        if (path.starts_with(builtin_folder) && path.ends_with(manifest_name)) {
            names.push_back(std::filesystem::path(path).parent_path().filename());
        }
    }
    return names;
}

std::string short_name_of(const std::string& sketch) {
    std::filesystem::path path = std::filesystem::absolute(sketch).lexically_normal();
    if (!path.has_filename() || path.filename() == "sketch.toml") path = path.parent_path();
    return path.stem();
}

Sketch load_builtin_sketch(const std::string& name) {
    return SketchFiles::builtin(name).load();
}

Sketch load_sketch(const std::string& name) {
    return SketchFiles::find(name).load();
}

}  // namespace runnel
