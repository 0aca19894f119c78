#pragma once

#include <optional>
#include <string>

namespace runnel::viewer {

/// One file in the editor.
class Document {
public:
    explicit Document(std::string path) : path_(std::move(path)) { load(); }

    /// The contents, with plain newlines and no byte order mark. Saving restores the file's own.
    std::string text;

    const std::string& path() const { return path_; }
    bool edited() const { return text != saved_text_; }
    /// Another program has changed the file, and there are edits here too.
    bool in_conflict() const { return in_conflict_; }
    /// Counts the times that `text` was replaced from disk.
    int loads() const { return loads_; }

    /// Reads the file again, dropping any edits.
    void load();
    /// Loads what another program has saved, unless there are edits here. Returns true if anything
    /// changed.
    bool follow_disk();
    /// Returns false without saving if the file is in conflict, unless `forced`.
    bool save(bool forced);

private:
    std::string path_;
    /// The file's bytes when it was last loaded or saved.
    std::optional<std::string> bytes_;
    std::string saved_text_;
    bool in_conflict_ = false;
    int loads_ = 0;
};

}  // namespace runnel::viewer
