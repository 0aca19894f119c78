#pragma once

#include "cli/frame_pattern.hpp"

namespace runnel::cli {

/// The files that a run writes or must leave alone. It refuses an output that would overwrite
/// another of them, whether through its name, a frame pattern or a link.
class OutputClaims {
public:
    /// The run may write frames for the steps from `first` to `last`, and does so every `stride`.
    OutputClaims(int64_t first, int64_t last, int64_t stride)
        : first_(first), last_(last), stride_(stride) {}

    /// Marks a file that no output may replace. `what` ends the error's sentence "it is ...".
    void protect(const std::filesystem::path& path, std::string what);
    void add_file(const std::filesystem::path& path);
    /// Claims every frame of an output, and returns those of its files that already exist.
    std::vector<std::filesystem::path> add_frames(const FramePattern& pattern);
    /// Refuses two patterns if this step's frame of one has the name of any frame of the other.
    void check_frames(int64_t step) const;

private:
    struct File {
        std::filesystem::path path;
        std::filesystem::path real;
        /// What a protected file is, for the error. Empty for an output.
        std::string what;
    };
    struct Series {
        FramePattern pattern;
        std::filesystem::path real_folder;
    };

    bool writes(const Series& series, const std::filesystem::path& real) const;
    void add(File file);

    int64_t first_;
    int64_t last_;
    int64_t stride_;
    std::vector<File> files_;
    std::vector<Series> series_;
};

/// Refuses two outputs that would land in one file, or in one array of an archive.
void require_distinct(const std::vector<std::filesystem::path>& paths);

}  // namespace runnel::cli
