#pragma once

#include <filesystem>
#include <set>

#include "runnel/io/formats/checkpoint.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

struct ShaderProject;

constexpr std::string_view builtin_folder = "assets/sketches/";
constexpr std::string_view manifest_name = "sketch.toml";

/// The files behind one sketch. It remembers what they held when they were loaded, so it notices a
/// save however the editor makes it, and whatever the clock says.
class SketchFiles {
public:
    struct File {
        std::string path;
        /// Empty if the sketch names the file but it does not exist.
        std::optional<std::string> bytes;

        bool operator==(const File&) const = default;
    };

    enum class Kind { sketch, lone_shader, shader_export, shader_folder };

    /// Takes a name as `load_sketch` does.
    static SketchFiles find(const std::string& name);
    static SketchFiles builtin(const std::string& name);
    /// A sketch in another folder of assets/, such as "starter", which `runnel new` copies.
    static SketchFiles embedded(std::string_view folder);
    /// The shader folder that a new shader starts as.
    static SketchFiles starter_shader();
    /// A manifest that a program wrote from a dict. Its files are relative to the working folder,
    /// and its data files must lie there, unless their sources are among `chosen_files`.
    static SketchFiles from_dict(std::string manifest, std::set<std::string> chosen_files);

    Sketch load();
    bool on_disk() const { return on_disk_; }
    Kind kind() const { return kind_; }
    /// False for a built-in sketch and for an export, which are edited as copies.
    bool is_editable() const { return on_disk_ && !(kind_ == Kind::shader_export && project_); }
    /// The manifest, the lone shader or the export.
    const std::string& main_path() const { return main_; }
    /// The passes and channels of an export or a shader folder, if the last `load` read that far.
    /// Otherwise null.
    const ShaderProject* project() const { return project_.get(); }
    /// The files that the last `load` asked for, even if it failed. The main file comes first.
    const std::vector<File>& files() const { return files_; }
    const std::map<std::string, DataFile>& data_files() const { return data_files_; }
    /// The files of the project's channels that are present.
    std::vector<std::string> media_files() const;
    /// The paths of all three kinds of file; none for a built-in sketch.
    std::vector<std::string> paths_on_disk() const;

    /// True if the files differ from what was loaded, and have not changed since the previous call,
    /// so that a save in progress can finish.
    bool changed();

    /// Copies the loaded files into a new or empty folder. Returns the name that loads the copy. An
    /// export becomes a shader folder, as does a lone shader if `becomes_shader_folder`.
    std::string copy_to(const std::filesystem::path& folder) const;
    /// Whether the copy is a shader folder. A lone shader's is, if it means the same as a pass.
    bool becomes_shader_folder() const;

private:
    SketchFiles(std::string main, bool on_disk);

    Sketch read_sketch(const FileReader& read);
    /// For each file that the project's channels name: where it is, and its size and time.
    std::vector<File> media_stamps() const;
    /// The passes and channels that a copy of an export or a lone shader has.
    ShaderProject project_of_copy() const;
    /// Whether the file lies in the sketch's folder, after following links.
    bool is_inside(const std::string& path) const;
    /// Refuses a file outside the folder unless it is a shader. A sketch from a stranger could
    /// otherwise put any of the user's files into a message or a result.
    std::optional<std::string> read_allowed(const std::string& path) const;
    std::optional<std::string> read_source(const std::string& path) const;
    /// Completes the data files that the manifest named with where they lie, and their stamps.
    void locate_data_files(Sketch& sketch) const;

    std::string main_;
    bool on_disk_;
    Kind kind_;
    std::shared_ptr<const ShaderProject> project_;
    std::vector<File> media_stamps_;
    /// The lone shader has buffers or samplers of another dialect, which a folder's pass cannot.
    bool needs_lone_reader_ = false;
    std::vector<File> files_;
    std::vector<File> last_seen_;
    /// Files that are given as text: a dict's manifest, or all that a checkpoint carries.
    std::map<std::string, std::string> given_texts_;
    std::set<std::string> chosen_files_;
    std::map<std::string, DataFile> data_files_;
};

/// `name` is a folder, a .toml file, a Shadertoy shader, a checkpoint that carries its sketch, or
/// failing those a built-in sketch.
Sketch load_sketch(const std::string& name);
Sketch load_builtin_sketch(const std::string& name);
std::vector<std::string> builtin_sketch_names();
/// "warm" for the folder work/warm and for its sketch.toml or shader.toml.
std::string short_name_of(const std::string& sketch);

/// The name that loads a checkpoint's sketch. Refuses a sketch whose files are gone.
std::string sketch_of_checkpoint(const std::string& path);

/// The file's bytes, or nothing if it does not exist.
std::optional<std::string> read_if_present(const std::string& path);

}  // namespace runnel
