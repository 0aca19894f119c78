#pragma once

#include <optional>
#include <string>

namespace runnel::viewer {

/// One file in the editor.
class Document {
public:
    explicit Document(std::string path) : path_(std::move(path)) { load(); }

    /// With plain newlines and no byte order mark. Saving puts the file's own back.
    std::string text;

    const std::string& path() const { return path_; }
    bool edited() const { return text != saved_text_; }
    /// Another program has changed the file, and there are edits here too.
    bool in_conflict() const { return in_conflict_; }
    /// Grows when `text` is replaced.
    int loads() const { return loads_; }

    /// Drops the edits.
    void load();
    /// Takes over what another program has saved, unless there are edits here. True if anything
    /// changed.
    bool follow_disk();
    /// Does nothing, and gives false, if it is in conflict and not `forced`.
    bool save(bool forced);

private:
    std::string path_;
    /// What was last loaded or saved.
    std::optional<std::string> bytes_;
    std::string saved_text_;
    bool in_conflict_ = false;
    int loads_ = 0;
};

}  // namespace runnel::viewer
