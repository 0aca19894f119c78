#include "viewer/editor/document.hpp"

#include <utility>

#include "runnel/core/text.hpp"
#include "runnel/io/streams/file.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::viewer {
namespace {

/// A file that mixes line ends keeps each as it is.
bool has_only_crlf(std::string_view bytes) {
    size_t at = bytes.find('\n');
    if (at == std::string_view::npos) return false;
    while (at != std::string_view::npos && at > 0 && bytes[at - 1] == '\r') {
        at = bytes.find('\n', at + 1);
    }
    return at == std::string_view::npos;
}

/// The text with `to` in place of each `from`, in one pass.
std::string with_line_ends(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (size_t end = 0; (end = text.find(from)) != std::string_view::npos;) {
        result.append(text.substr(0, end)).append(to);
        text.remove_prefix(end + from.size());
    }
    return result.append(text);
}

std::string text_of_bytes(const std::optional<std::string>& bytes) {
    const std::string_view text = bytes ? without_byte_order_mark(*bytes) : std::string_view();
    return has_only_crlf(text) ? with_line_ends(text, "\r\n", "\n") : std::string(text);
}

}  // namespace

Document::Document(std::string path)
    : path_(std::move(path)),
      bytes_(read_if_present(path_)),
      opened_text_(text_of_bytes(bytes_)),
      saved_text_(opened_text_),
      code_(opened_text_, language_of(path_)) {}

int Document::line_of_saved(int line) const {
    if (edited()) return code_.buffer.present_line(line);
    return std::clamp(line, 0, code_.buffer.line_count() - 1);
}

void Document::note_saved() {
    saved_text_ = text();
    code_.buffer.end_step();
    code_.buffer.mark_lines();
    in_conflict_ = false;
}

void Document::load() {
    bytes_ = read_if_present(path_);
    code_.buffer.assign(text_of_bytes(bytes_));
    note_saved();
}

bool Document::follow_disk() {
    const bool differs = read_if_present(path_) != bytes_;
    if (edited() || !differs) return std::exchange(in_conflict_, differs) != differs;
    load();
    return true;
}

std::string Document::bytes() const {
    const std::string old = bytes_.value_or("");
    std::string result = has_only_crlf(old) ? with_line_ends(text(), "\n", "\r\n") : text();
    if (old.starts_with(byte_order_mark)) result.insert(0, byte_order_mark);
    return result;
}

bool Document::save(bool forced) {
    follow_disk();
    if (in_conflict_ && !forced) return false;
    if (!edited() && !in_conflict_) return true;
    std::string written = bytes();
    PendingFile(path_, [&](std::ostream& out) { out << written; }).commit();
    bytes_ = std::move(written);
    note_saved();
    return true;
}

}  // namespace runnel::viewer
