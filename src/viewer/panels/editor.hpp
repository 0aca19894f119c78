#pragma once

#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/run/sketch_run.hpp"
#include "viewer/panels/document.hpp"
#include "viewer/session/viewer_context.hpp"
#include "viewer/ui/code_box.hpp"

namespace runnel::viewer {

/// The pane that edits a sketch's files. It only saves them; reloading notices that, as it does for
/// any editor. Edits outlive the sketch that they were made in.
class Editor {
public:
    explicit Editor(ViewerContext& context) : context_(context) {}

    bool shown = false;

    /// Fills the current panel. `simulation`, if not null, is the one whose shaders it offers.
    void draw(const SketchFiles& files, const SketchRun* simulation);
    /// Shows that line, if it is in one of the files. The pane opens if need be.
    bool jump_to(const Origin& origin, const SketchFiles& files);
    /// Saves every edited file, but none that has also changed on disk.
    void save();
    /// True if anything changed.
    bool follow_disk();
    /// False if there are edits to lose. `draw_quit_question` then asks what to do with them.
    bool may_quit();
    void draw_quit_question();

    /// Null if a generated shader, or nothing, is shown.
    const Document* current() const;
    int cursor_line() const { return box_.cursor_line(); }

private:
    std::vector<std::string> unsaved() const;
    void draw_file_bar(const SketchFiles& files, const SketchRun* simulation);
    void draw_conflict(Document& document);
    void draw_generated(const SketchRun& simulation);
    std::optional<int> error_line() const;

    ViewerContext& context_;
    /// By path.
    std::map<std::string, Document> documents_;
    std::string path_;
    /// Which of the simulation's shaders is shown in place of the file.
    std::optional<size_t> generated_;
    CodeBox box_;
    bool asks_to_quit_ = false;
};

}  // namespace runnel::viewer
