#pragma once

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::cli {

/// The options to start the sketch with. This loads the input files, and prints their notes. With
/// the `ranks` of a split run it is collective, and only opens them.
RunOptions options_for(const SketchRequest& request, const Sketch& sketch,
                       const SharedOptions& shared, std::shared_ptr<Communicator> ranks = {},
                       std::shared_ptr<const Checkpoint> resume = {});
void print_notes(const SketchRun& simulation);
/// The param's value in its own type; a vector is a list.
Json json_of_param(const ParamSpec& param, const ParamValues& params);

/// Prints a simulation's `printf` lines on standard error. The destructor prints the rest, also
/// after an error, and says how many were dropped.
class PrintedLines {
public:
    /// The log may be null.
    explicit PrintedLines(std::shared_ptr<DebugLog> log) : log_(std::move(log)) {}
    PrintedLines(const PrintedLines&) = delete;
    PrintedLines& operator=(const PrintedLines&) = delete;
    ~PrintedLines();

    bool waiting() const { return log_ && !log_->lines.empty(); }
    void flush();

private:
    std::shared_ptr<DebugLog> log_;
};

}  // namespace runnel::cli
