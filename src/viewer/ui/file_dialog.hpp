#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace runnel::viewer {

/// Asks for a file to open, or for a name that is not taken yet.
class FileDialog {
public:
    enum class Mode { open, save };

    struct Request {
        std::string title;
        Mode mode = Mode::open;
        /// The label of the button that accepts; by default "Open" or "Save".
        std::string action;
        /// A line under the title.
        std::string help;
        /// Where to start; by default where the dialog was last, or the current folder.
        std::filesystem::path folder;
        /// What the name box holds at first.
        std::string name;
        /// The files that are listed, such as ".png", in lower case. Empty for all files.
        std::vector<std::string> extensions;
        /// Whether a folder is opened as one thing, as a sketch is, instead of being entered.
        std::function<bool(const std::filesystem::path&)> opens_folder;
        /// Gets the absolute path, while the frame is drawn. In `save` mode nothing is there yet,
        /// or an empty folder is. If this throws, the dialog stays open and shows why.
        std::function<void(const std::string&)> on_chosen;
    };

    void show(Request request);
    bool shown() const { return shown_; }
    /// Call this in every frame, from the same panel or from none.
    void draw();

private:
    struct Entry {
        std::string name;
        bool is_folder = false;
        /// It is a file, or a folder that `opens_folder` accepts.
        bool opens = false;
    };

    void enter(const std::filesystem::path& folder);
    bool lists(const Entry& entry) const;
    /// Enters or chooses what the name box says.
    void accept();
    void choose(const std::filesystem::path& path);
    void draw_folder_bar(float width);
    void draw_entries(float width);
    void draw_name_and_buttons(float width);

    Request request_;
    bool shown_ = false;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string name_;
    /// The list has only the names that contain this: what was last typed, in lower case.
    std::string filter_;
    std::string problem_;
    bool lists_all_ = false;
    bool focuses_name_ = false;
    bool scrolls_to_top_ = false;
};

/// The path with a leading "~/" replaced by the user's home folder.
std::filesystem::path expand_home(const std::string& path);
/// The path with "~" in place of the user's home folder.
std::string abbreviate_home(const std::string& path);

}  // namespace runnel::viewer
