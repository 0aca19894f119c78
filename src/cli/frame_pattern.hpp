#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace runnel::cli {

/// An output's path, whose file name may have `%d` or `%05d` in place of the step. A `%d` that a
/// letter follows is text, as in `50%done.npy`.
class FramePattern {
public:
    explicit FramePattern(std::filesystem::path path);

    /// False for a plain name, which is the same at every step.
    bool is_series() const { return !slots_.empty(); }
    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path at(int64_t step) const;
    /// The step whose frame has this file name, if the name matches the pattern.
    std::optional<int64_t> step_of(const std::string& name) const;

private:
    struct Slot {
        size_t offset;
        size_t length;
        int digits;
    };

    /// The file's name, with any array's name after it.
    std::string name() const { return path_.native().substr(name_start_); }

    std::filesystem::path path_;
    size_t name_start_;
    std::vector<Slot> slots_;
};

}  // namespace runnel::cli
