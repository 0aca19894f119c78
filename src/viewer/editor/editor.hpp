#pragma once

#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/run/sketch_run.hpp"
#include "viewer/editor/code_box.hpp"
#include "viewer/editor/document.hpp"
#include "viewer/session/viewer_context.hpp"

namespace runnel::viewer {

/// The pane that edits a sketch's files. It only saves them: `App` notices the change, as it does
/// for any other editor. Unsaved edits are kept when another sketch is opened.
class Editor {
public:
    explicit Editor(ViewerContext& context) : context_(context) {}

    bool shown = false;

    /// Fills the current panel. `simulation`, if not null, is the one whose shaders it offers.
    void draw(const SketchFiles& files, const SketchRun* simulation);
    /// Opens the pane at that line. Returns false if the line is in none of the files.
    bool jump_to(const Origin& origin, const SketchFiles& files);
    /// Saves every edited file, but none that has also changed on disk.
    void save();
    /// Loads files that other programs have saved. Returns true if anything changed.
    bool follow_disk();
    /// False if there are edits to lose. `draw_quit_question` then asks what to do with them.
    bool may_quit();
    void draw_quit_question();

    /// The document that is shown; null if that is a generated shader, or nothing.
    const Document* current() const;
    int cursor_line() const { return box_.cursor_line(); }

private:
    std::vector<std::string> unsaved() const;
    void draw_file_bar(const SketchFiles& files, const SketchRun* simulation);
    void draw_conflict(Document& document);
    void draw_generated(const SketchRun& simulation);
    std::optional<int> error_line() const;

    ViewerContext& context_;
    /// The open documents, by path.
    std::map<std::string, Document> documents_;
    std::string path_;
    /// Which of the simulation's shaders is shown in place of the file.
    std::optional<size_t> generated_;
    CodeBox box_;
    bool asks_to_quit_ = false;
};

}  // namespace runnel::viewer
