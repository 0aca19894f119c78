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
#include "runnel/sketch/load/read_shader_folder.hpp"
#include "runnel/sketch/shadertoy/folder.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"

namespace runnel {
namespace {

namespace fs = std::filesystem;

/// A sketch's file is text, or at most a picture for a Shadertoy channel.
constexpr int64_t largest_sketch_file = int64_t{64} << 20;
constexpr std::string_view shader_extensions = ".glsl .frag .vert .comp .geom .tesc .tese";
/// In a folder that has both, the first counts.
constexpr std::array manifest_names{manifest_name, shader_manifest_name};

bool has_manifest_name(const fs::path& path) {
    return std::ranges::count(manifest_names, path.filename().native()) > 0;
}

bool has_extension_in(std::string_view extensions, const fs::path& path) {
    return path.has_extension() && listed(extensions, lower_case(path.extension().string()));
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// Whether a lone shader is one pass, whose samplers have Shadertoy's names and await pictures.
bool is_one_plain_pass(const Sketch& sketch) {
    const auto is_plain = [&](const Channel& channel) {
        if (channel.field.empty()) return channel.media == nullptr;
        return channel.field.starts_with("iChannel") &&
               !require_named(sketch.fields, channel.field, "field").note_if_not_given.empty();
    };
    return sketch.step.size() == 1 &&
           std::ranges::all_of(sketch.step.front().as<ShadertoyPassSpec>()->channels, is_plain);
}

SketchFiles::Kind kind_of_main_file(const fs::path& path) {
    using Kind = SketchFiles::Kind;
    if (path.filename() == shader_manifest_name) return Kind::shader_folder;
    if (has_extension_in(".json", path)) return Kind::shader_export;
    return has_shadertoy_extension(path) ? Kind::lone_shader : Kind::sketch;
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

SketchFiles::SketchFiles(std::string main, bool on_disk)
    : main_(std::move(main)), on_disk_(on_disk), kind_(kind_of_main_file(main_)) {}

SketchFiles SketchFiles::builtin(const std::string& name) {
    for (const std::string_view manifest : manifest_names) {
        const std::string path = format_text("{}{}/{}", builtin_folder, name, manifest);
        if (read_embedded(path)) return {path, false};
    }
    throw_input_error("'{}' is not a sketch folder, a file or a built-in sketch; {}", name,
                      suggest(name, builtin_sketch_names()));
}

SketchFiles SketchFiles::starter_shader() {
    return {format_text("assets/new-shader/{}", shader_manifest_name), false};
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
    for (const std::string_view manifest : manifest_names) {
        const fs::path inside = fs::path(name) / manifest;
        if (is_file(inside)) return {inside.lexically_normal(), true};
    }
    if (is_file(name)) {
        // A pass of a shader folder needs the others, and its channels.
        const fs::path beside = fs::path(name).replace_filename(shader_manifest_name);
        if (folder_pass_in(fs::path(name).filename().native()) != nullptr && is_file(beside))
            return {beside.lexically_normal(), true};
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
        throw_input_error("the folder {} has no {} or {}", name, manifest_name,
                          shader_manifest_name);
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
        kind_ == Kind::shader_export && has_extension_in(".png .jpg .jpeg", real);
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
    for (std::string& file : media_files()) {
        if (std::ranges::count(paths, file) == 0) paths.push_back(std::move(file));
    }
    return paths;
}

std::vector<std::string> SketchFiles::media_files() const {
    std::vector<std::string> paths;
    for (const File& file : media_stamps_) {
        if (file.bytes && std::ranges::count(paths, file.path) == 0) paths.push_back(file.path);
    }
    return paths;
}

std::vector<SketchFiles::File> SketchFiles::media_stamps() const {
    std::vector<File> stamps;
    if (!on_disk_ || !project_) return stamps;
    for (const ProjectPass& pass : project_->passes) {
        for (const ProjectChannel& channel : pass.channels) {
            for (const std::string& name : channel_files(channel)) {
                const auto found = find_media(name, fs::path(main_).parent_path());
                stamps.push_back(found ? File{*found, present_stamp({.source = *found})}
                                       : File{name});
            }
        }
    }
    return stamps;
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

Sketch SketchFiles::read_sketch(const FileReader& read) {
    const auto keep = [this](const ShaderProject& project) {
        project_ = std::make_shared<const ShaderProject>(project);
        media_stamps_ = media_stamps();
    };
    kind_ = kind_of_main_file(main_);
    if (kind_ == Kind::lone_shader) {
        Sketch sketch = read_shadertoy(main_, read);
        needs_lone_reader_ = !is_one_plain_pass(sketch);
        return sketch;
    }
    if (kind_ == Kind::shader_export) {
        keep(parse_shadertoy_export(read(main_).value_or(""), main_));
        return sketch_of_project(*project_, fs::path(main_).parent_path(), read);
    }
    if (kind_ == Kind::shader_folder) {
        if (const std::optional<ShaderFolder> folder = read_shader_folder(main_, read)) {
            keep(folder->project);
            return sketch_of_folder(*folder, main_, read);
        }
        kind_ = Kind::sketch;
        files_.resize(1);
    }
    return read_manifest(main_, read);
}

Sketch SketchFiles::load() {
    files_.clear();
    project_.reset();
    media_stamps_.clear();
    data_files_.clear();
    const FileReader read = [this](const std::string& path) {
        const auto known = std::ranges::find(files_, path, &File::path);
        if (known != files_.end()) return known->bytes;
        // The file is listed before it is read, so that it is watched even if reading throws.
        File& file = files_.emplace_back(File{path});
        return file.bytes = read_source(path);
    };
    if (!read(main_)) throw_input_error("cannot find {}", main_);
    Sketch sketch = read_sketch(read);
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
    const std::vector<std::string> media = media_files();
    for (const File& file : files_) {
        if (std::ranges::count(media, file.path) > 0) continue;
        try {
            File now{file.path, read_source(file.path)};
            if (now != file) seen.push_back(std::move(now));
        } catch (const InputError&) {
            if (file.bytes) seen.push_back({file.path});
        }
    }
    // Media and data files may be large, so their stamps stand for their bytes.
    if (const std::vector<File> stamps = media_stamps(); stamps != media_stamps_)
        seen.insert(seen.end(), stamps.begin(), stamps.end());
    for (const auto& [field, data] : data_files_) {
        std::string stamp = present_stamp(data);
        if (stamp != data.stamp) seen.push_back({data.source, std::move(stamp)});
    }
    return std::exchange(last_seen_, seen) == seen && !seen.empty();
}

std::vector<std::string> builtin_sketch_names() {
    std::vector<std::string> names;
    for (const auto& [path, text] : embedded_files()) {
        if (path.starts_with(builtin_folder) && has_manifest_name(path)) {
            names.push_back(std::filesystem::path(path).parent_path().filename());
        }
    }
    return names;
}

std::string short_name_of(const std::string& sketch) {
    std::filesystem::path path = std::filesystem::absolute(sketch).lexically_normal();
    if (!path.has_filename() || has_manifest_name(path)) path = path.parent_path();
    return path.stem();
}

Sketch load_builtin_sketch(const std::string& name) {
    return SketchFiles::builtin(name).load();
}

Sketch load_sketch(const std::string& name) {
    return SketchFiles::find(name).load();
}

}  // namespace runnel
