#pragma once

#include <deque>
#include <memory>

#include "runnel/sketch/model/debug_log.hpp"

namespace runnel::viewer {

/// The latest `printf` lines of whatever is being debugged.
class PrintedLines {
public:
    PrintedLines() { collect(); }

    const std::shared_ptr<DebugLog>& log() const { return log_; }
    /// Moves the log's new lines here, and gives the log room for another frame's lines.
    void collect();
    void clear();
    const std::deque<std::string>& lines() const { return lines_; }
    /// The number of lines that were never shown, or were pushed out by later ones.
    int64_t dropped() const { return log_->dropped; }

    /// Fills the current panel.
    void draw();

private:
    std::shared_ptr<DebugLog> log_ = std::make_shared<DebugLog>();
    std::deque<std::string> lines_;
};

}  // namespace runnel::viewer
