#pragma once

#include "runnel/sketch/sketch_run.hpp"

namespace runnel::cli {

/// The table of `--metrics`: the step, and then a column for each metric.
class MetricsLog {
public:
    /// Refuses a path that is not a writable table, and a sketch without metrics.
    MetricsLog(std::filesystem::path path, const Sketch& sketch);

    void add_row(SketchRun& simulation);
    PendingFile stage() const;

private:
    std::filesystem::path path_;
    char separator_;
    std::string text_;
};

}  // namespace runnel::cli
