#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runnel::viewer {

/// Bytes of a text, from `begin` up to `end`.
struct TextRange {
    size_t begin = 0;
    size_t end = 0;

    size_t size() const { return end - begin; }
    bool operator==(const TextRange&) const = default;
};

/// The text between `anchor` and `cursor`, in either order.
struct Selection {
    size_t anchor = 0;
    size_t cursor = 0;

    bool empty() const { return anchor == cursor; }
    TextRange range() const { return {std::min(anchor, cursor), std::max(anchor, cursor)}; }
    bool operator==(const Selection&) const = default;
};

/// A text with its lines, its selection and its whole history. Places are byte offsets, and lines
/// count from 0. A line ends with "\n" or "\r\n".
class TextBuffer {
public:
    /// Consecutive edits of the same kind are undone together, a word at a time.
    enum class Edit { single, typing, erasing };

    explicit TextBuffer(std::string text = {});

    const std::string& text() const { return text_; }
    std::string_view text(TextRange range) const;
    /// Goes up with every change.
    size_t revision() const { return revision_; }
    /// The first line that has changed since the last call.
    int take_first_changed_line();

    int line_count() const { return static_cast<int>(line_starts_.size()); }
    int line_of(size_t at) const;
    /// Without the line's end.
    TextRange line_range(int line) const;
    std::string_view line_text(int line) const { return text(line_range(line)); }
    /// The start of the line; past the last line, the end of the text.
    size_t line_start(int line) const;
    int column_of(size_t at) const;
    /// The nearest place that exists.
    size_t place_at(int line, int column) const;
    /// The places one character away, or `at` itself at an end of the text.
    size_t before(size_t at) const;
    size_t after(size_t at) const;

    const Selection& selection() const { return selection_; }
    size_t cursor() const { return selection_.cursor; }
    void select(Selection selection);
    /// Moves the cursor. The anchor follows unless the move `extends` the selection.
    void move_to(size_t at, bool extends = false);
    /// Moves up or down, and keeps to one column through shorter lines.
    void move_by_lines(int lines, bool extends);

    /// Leaves the cursor after the new text, or the selection at `then`.
    void replace(TextRange range, std::string_view text, Edit edit = Edit::single,
                 std::optional<Selection> then = {});
    /// Replaces the whole text in one step. The cursor stays with the lines around it.
    void assign(std::string_view text);
    /// Makes the next edit a step of its own.
    void end_step() { open_edit_ = Edit::single; }
    void undo();
    void redo();

    /// Remembers the lines' numbers, for `present_line`.
    void mark_lines();
    /// Where edits have moved the line that had this number at `mark_lines`.
    int present_line(int marked_line) const;

private:
    struct Step {
        size_t at = 0;
        std::string removed;
        std::string inserted;
        Selection before;
        Selection after;
    };

    /// Adds `next` to the last step, if it goes on with the same word.
    bool join_last_step(const Step& next, Edit edit);
    void splice(size_t at, size_t removed, std::string_view inserted);
    /// The nearest place at or before `at` that splits no character or line end.
    size_t whole_place(size_t at) const;

    std::string text_;
    std::vector<size_t> line_starts_{0};
    std::vector<int> marked_lines_;
    size_t revision_ = 0;
    int first_changed_line_ = 0;
    Selection selection_;
    std::optional<int> wanted_column_;
    std::vector<Step> done_;
    std::vector<Step> undone_;
    /// The kind of edit that may still join the last step.
    Edit open_edit_ = Edit::single;
};

}  // namespace runnel::viewer
