#pragma once

#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/run/sketch_run.hpp"
#include "viewer/editor/channel_slots.hpp"
#include "viewer/editor/code_pane.hpp"
#include "viewer/editor/document.hpp"
#include "viewer/editor/file_tabs.hpp"
#include "viewer/editor/outside_editor.hpp"
#include "viewer/session/viewer_context.hpp"

namespace runnel::viewer {

/// The pane that edits a sketch's files. It only saves them: `App` notices the change, as it does
/// for any other editor. Edits and their history are kept when another sketch is opened.
class Editor {
public:
    explicit Editor(ViewerContext& context)
        : changes(context, [this] { return unsaved(); }), context_(context) {}

    bool shown = false;
    /// What adds passes to a shader and fills its channels, and the slots that show those.
    ShaderChanges changes;
    ChannelSlots slots{changes};

    /// Fills the current panel. `simulation`, if not null, is the one whose shaders it offers.
    void draw(const SketchFiles& files, const SketchRun* simulation);
    /// Opens the pane at that line. Returns false if the line is in none of the files.
    bool jump_to(const Origin& origin, const SketchFiles& files);
    /// Whether a click or a jump that it has not yet drawn gives it the keys.
    bool is_about_to_take_keys() const;
    /// Call this late in every frame. If a shortcut has just hidden the pane, it takes the keys
    /// that were typed before that.
    void finish_input();
    /// Saves every edited file, but none that has also changed on disk.
    void save();
    /// Loads files that other programs have saved. Returns true if anything changed.
    bool follow_disk();
    /// The paths of the files that have edits.
    std::vector<std::string> unsaved() const;
    /// What saving would write into each of those.
    std::map<std::string, std::string> unsaved_bytes() const;
    /// Goes on editing in a copy that has the file's edits, with the same history and cursor.
    void move_to_copy(const std::string& original, const std::string& copy);
    /// False if there are edits to lose. `draw_quit_question` then asks what to do with them.
    bool may_quit();
    void draw_quit_question();

private:
    /// The tabs of one sketch.
    struct Workspace {
        std::vector<std::string> paths;
        /// Files that were made here, which have tabs even if the sketch does not use them.
        std::vector<std::string> created;
        std::string current;
    };

    Workspace& workspace() { return workspaces_[main_path_]; }
    void follow_sketch(const SketchFiles& files, const SketchRun* simulation);
    /// Finds the open documents that these paths spell in another way, and files them under those.
    void adopt_documents(const std::vector<std::string>& paths);
    void follow_names(const SketchFiles& files, const SketchRun* simulation);
    void show_file(const std::string& path);
    /// The current tab's document, opened if need be. Null if it cannot be read.
    Document* current_document();
    /// The text in the pane: a generated shader, or else the current document's.
    CodeText* current_code();
    /// Returns what is wrong with the name, or nothing once the file exists.
    std::string create_file(const std::string& name);

    void take_input();
    /// The keys that act on files, and not in one. Returns false for any other.
    bool take_file_key(const InputEvent& event);
    void finish_jump();

    // These are in editor_panel.cpp.
    std::vector<FileTab> tabs_of(const SketchFiles& files, const std::vector<ErrorMark>& errors);
    void draw_toolbar(const std::vector<FileTab>& tabs, bool has_shaders);
    void draw_revert_menu(Document& document);
    void draw_file_list(const std::vector<FileTab>& tabs, bool has_shaders);
    void ask_for_new_file();
    void draw_conflict(Document& document);
    void draw_shader_choice(const SketchRun& simulation);
    void note_state(const std::vector<FileTab>& tabs, const std::vector<ErrorMark>& errors);

    ViewerContext& context_;
    /// The open documents, by path.
    std::map<std::string, Document> documents_;
    /// By the path of the sketch's main file.
    std::map<std::string, Workspace> workspaces_;
    std::string main_path_;
    /// The copy of the file that was in view, which stays so once the copied sketch opens.
    std::string copy_in_view_;
    /// Which of the simulation's shaders is shown in place of the file.
    std::optional<size_t> generated_;
    CodeText generated_code_{"", Language::glsl, true};
    /// The digest of the sketch that the pane's names are from, or 0 for the built-in ones alone.
    std::optional<uint64_t> names_digest_;

    CodePane pane_;
    FileTabs tabs_;
    OutsideEditor outside_editor_;
    /// The part of the panel where a click gives it the keys, and the frame that drew it there.
    Box box_;
    int drawn_frame_ = -1;
    /// The jump that `draw` is to make, and the last frame before it was asked for.
    std::optional<Origin> jump_;
    int jump_frame_ = -1;
    bool asks_to_quit_ = false;
};

}  // namespace runnel::viewer
