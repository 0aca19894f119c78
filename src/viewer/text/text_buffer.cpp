#include "viewer/text/text_buffer.hpp"

#include <limits>
#include <numeric>
#include <utility>

#include "viewer/text/characters.hpp"

namespace runnel::viewer {

TextBuffer::TextBuffer(std::string text) : text_(std::move(text)) {
    for (size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;) {
        line_starts_.push_back(++at);
    }
    mark_lines();
}

std::string_view TextBuffer::text(TextRange range) const {
    return std::string_view(text_).substr(range.begin, range.size());
}

int TextBuffer::take_first_changed_line() {
    return std::exchange(first_changed_line_, std::numeric_limits<int>::max());
}

int TextBuffer::line_of(size_t at) const {
    return static_cast<int>(std::ranges::upper_bound(line_starts_, at) - line_starts_.begin()) - 1;
}

size_t TextBuffer::line_start(int line) const {
    return line < line_count() ? line_starts_[line] : text_.size();
}

TextRange TextBuffer::line_range(int line) const {
    TextRange range{line_start(line), line_start(line + 1)};
    if (line + 1 >= line_count()) return range;
    --range.end;
    if (range.size() > 0 && text_[range.end - 1] == '\r') --range.end;
    return range;
}

int TextBuffer::column_of(size_t at) const {
    return column_count(text({line_start(line_of(at)), at}));
}

size_t TextBuffer::place_at(int line, int column) const {
    if (line < 0) return 0;
    return line_start(line) + place_at_column(line_text(line), column).byte;
}

size_t TextBuffer::whole_place(size_t at) const {
    at = character_start(text_, at);
    return at > 0 && text_.compare(at - 1, 2, "\r\n") == 0 ? at - 1 : at;
}

size_t TextBuffer::before(size_t at) const {
    return at == 0 ? 0 : whole_place(at - 1);
}

size_t TextBuffer::after(size_t at) const {
    if (at >= text_.size()) return text_.size();
    return at + (text_.compare(at, 2, "\r\n") == 0 ? 2 : character_at(text_, at).bytes);
}

void TextBuffer::select(Selection selection) {
    selection_ = {whole_place(selection.anchor), whole_place(selection.cursor)};
    wanted_column_.reset();
    end_step();
}

void TextBuffer::move_to(size_t at, bool extends) {
    select({extends ? selection_.anchor : at, at});
}

void TextBuffer::move_by_lines(int lines, bool extends) {
    const int column = wanted_column_ ? *wanted_column_ : column_of(cursor());
    move_to(place_at(line_of(cursor()) + lines, column), extends);
    wanted_column_ = column;
}

void TextBuffer::splice(size_t at, size_t removed, std::string_view inserted) {
    const int first = line_of(at);
    const int last = line_of(at + removed);
    std::vector<size_t> starts;
    for (size_t found = 0; (found = inserted.find('\n', found)) != std::string_view::npos;) {
        starts.push_back(at + ++found);
    }
    if (const int growth = static_cast<int>(starts.size()) - (last - first); growth != 0) {
        // The last line goes with what is left of it, unless the edit only cut off its end.
        const size_t code_start = line_start(last) + indentation_of(line_text(last)).size();
        const bool last_moves = last > first || at + removed <= code_start;
        for (int& line : marked_lines_) {
            const bool moves = line > last || (line == last && last_moves);
            line = moves ? line + growth : std::min(line, last + growth);
        }
    }
    auto later =
        line_starts_.erase(line_starts_.begin() + first + 1, line_starts_.begin() + last + 1);
    const size_t shift = inserted.size() - removed;
    std::for_each(std::to_address(later), line_starts_.data() + line_starts_.size(),
                  [shift](size_t& start) { start += shift; });
    line_starts_.insert(later, starts.begin(), starts.end());
    text_.replace(at, removed, inserted);
    first_changed_line_ = std::min(first_changed_line_, first);
    ++revision_;
}

bool TextBuffer::join_last_step(const Step& next, Edit edit) {
    if (edit == Edit::single || edit != open_edit_) return false;
    Step& last = done_.back();
    const auto starts_word = [](char earlier, char later) {
        return earlier == '\n' || (!is_word_byte(earlier) && is_word_byte(later));
    };
    if (edit == Edit::typing) {
        if (!next.removed.empty() || next.at != last.at + last.inserted.size() ||
            starts_word(last.inserted.back(), next.inserted.front())) {
            return false;
        }
        last.inserted += next.inserted;
    } else if (next.at == last.at) {
        if (starts_word(last.removed.back(), next.removed.front())) return false;
        last.removed += next.removed;
    } else {
        if (next.at + next.removed.size() != last.at ||
            starts_word(next.removed.back(), last.removed.front())) {
            return false;
        }
        last.removed.insert(0, next.removed);
        last.at = next.at;
    }
    last.after = next.after;
    return true;
}

void TextBuffer::replace(TextRange range, std::string_view text, Edit edit,
                         std::optional<Selection> then) {
    const size_t end = range.begin + text.size();
    Step step{range.begin, std::string(this->text(range)), std::string(text), selection_,
              then.value_or(Selection{end, end})};
    if (step.removed == step.inserted) return select(step.after);
    splice(step.at, step.removed.size(), step.inserted);
    const Selection selection = step.after;
    if (!join_last_step(step, edit)) done_.push_back(std::move(step));
    undone_.clear();
    select(selection);
    open_edit_ = edit;
}

void TextBuffer::assign(std::string_view text) {
    if (text == text_) return;
    const std::string_view old = text_;
    const auto head = static_cast<size_t>(std::ranges::mismatch(old, text).in1 - old.begin());
    size_t tail = 0;
    while (head + tail < std::min(old.size(), text.size()) &&
           old[old.size() - 1 - tail] == text[text.size() - 1 - tail]) {
        ++tail;
    }
    const size_t at = cursor();
    const size_t from_end = old.size() - at;
    const int line = line_of(at);
    const int column = column_of(at);
    replace({head, old.size() - tail}, text.substr(head, text.size() - head - tail));
    move_to(at <= head ? at : from_end <= tail ? text_.size() - from_end : place_at(line, column));
    done_.back().after = selection_;
}

void TextBuffer::undo() {
    if (done_.empty()) return;
    const Step& step = undone_.emplace_back(std::move(done_.back()));
    done_.pop_back();
    splice(step.at, step.inserted.size(), step.removed);
    select(step.before);
}

void TextBuffer::redo() {
    if (undone_.empty()) return;
    const Step& step = done_.emplace_back(std::move(undone_.back()));
    undone_.pop_back();
    splice(step.at, step.removed.size(), step.inserted);
    select(step.after);
}

void TextBuffer::mark_lines() {
    marked_lines_.resize(line_starts_.size());
    std::iota(marked_lines_.begin(), marked_lines_.end(), 0);
}

int TextBuffer::present_line(int marked_line) const {
    return marked_lines_[std::clamp(marked_line, 0, static_cast<int>(marked_lines_.size()) - 1)];
}

}  // namespace runnel::viewer
