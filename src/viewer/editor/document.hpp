#pragma once

#include <optional>
#include <string>

#include "viewer/text/code_text.hpp"

namespace runnel::viewer {

/// One file in the editor. Whatever replaces its text is a step of its history, and can be undone.
class Document {
public:
    explicit Document(std::string path);

    /// The contents, with no byte order mark, and plain newlines if all the file's are CRLF.
    /// Saving restores the file's own.
    CodeText& code() { return code_; }
    const std::string& text() const { return code_.buffer.text(); }

    const std::string& path() const { return path_; }
    /// Takes another path to the same file.
    void set_path(std::string path) { path_ = std::move(path); }
    bool exists() const { return bytes_.has_value(); }
    bool edited() const { return text() != saved_text_; }
    /// What saving would write.
    std::string bytes() const;
    bool is_as_opened() const { return text() == opened_text_; }
    /// Another program has changed the file, and there are edits here too.
    bool in_conflict() const { return in_conflict_; }
    /// Where a line of the saved file is among the edits. Both count from 0.
    int line_of_saved(int line) const;

    /// Reads the file again, in place of any edits.
    void load();
    /// Goes back to the text that the editor first read, without saving it.
    void revert_to_opened() { code_.buffer.assign(opened_text_); }
    /// Loads what another program has saved, unless there are edits here. Returns true if anything
    /// changed.
    bool follow_disk();
    /// Returns false without saving if the file is in conflict, unless `forced`.
    bool save(bool forced);

private:
    void note_saved();

    std::string path_;
    /// The file's bytes when it was last loaded or saved.
    std::optional<std::string> bytes_;
    std::string opened_text_;
    std::string saved_text_;
    CodeText code_;
    bool in_conflict_ = false;
};

}  // namespace runnel::viewer
