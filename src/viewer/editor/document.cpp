#include "viewer/editor/document.hpp"

#include <utility>

#include "runnel/core/text.hpp"
#include "runnel/io/streams/file.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::viewer {

void Document::load() {
    bytes_ = read_if_present(path_);
    text = without_byte_order_mark(replace_all(bytes_.value_or(""), "\r\n", "\n"));
    saved_text_ = text;
    in_conflict_ = false;
    ++loads_;
}

bool Document::follow_disk() {
    const bool differs = read_if_present(path_) != bytes_;
    if (edited() || !differs) return std::exchange(in_conflict_, differs) != differs;
    load();
    return true;
}

bool Document::save(bool forced) {
    follow_disk();
    if (in_conflict_ && !forced) return false;
    if (!edited() && !in_conflict_) return true;
    const std::string old = bytes_.value_or("");
    std::string bytes =
        old.find("\r\n") != std::string::npos ? replace_all(text, "\n", "\r\n") : text;
    if (old.starts_with(byte_order_mark)) bytes.insert(0, byte_order_mark);
    PendingFile(path_, [&](std::ostream& out) { out << bytes; }).commit();
    bytes_ = std::move(bytes);
    saved_text_ = text;
    in_conflict_ = false;
    return true;
}

}  // namespace runnel::viewer
