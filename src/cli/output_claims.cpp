#include "cli/output_claims.hpp"

#include <set>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel::cli {
namespace {

namespace fs = std::filesystem;

/// Two clashing patterns nearly always clash this early. Later frames are checked when saved.
constexpr int64_t frames_checked_ahead = 1000;

[[noreturn]] void throw_clash(const fs::path& path, const std::string& what) {
    if (what.empty()) {
        throw_input_error("{}: two outputs would be written to it; give each its own name",
                          path.string());
    }
    throw_input_error("{}: an output would replace it, and it is {}; choose another name",
                      path.string(), what);
}

}  // namespace

void require_distinct(const std::vector<fs::path>& paths) {
    std::set<std::pair<fs::path, std::string>> seen;
    for (const fs::path& path : paths) {
        const OutputTarget target = output_target(path);
        if (!seen.emplace(real_path_of(target.file), target.array).second) throw_clash(path, "");
    }
}

bool OutputClaims::writes(const Series& series, const fs::path& real) const {
    if (real.parent_path() != series.real_folder) return false;
    // A signal or a condition can end the run, and so save a frame, at any step.
    const std::optional<int64_t> step = series.pattern.step_of(real.filename());
    return step && *step >= first_ && *step <= last_;
}

void OutputClaims::add(File file) {
    for (const File& other : files_) {
        if (!file.what.empty() && !other.what.empty()) continue;
        std::error_code ignored;
        if (file.real == other.real || fs::equivalent(file.real, other.real, ignored)) {
            throw_clash(other.path, file.what + other.what);
        }
    }
    for (const Series& series : series_) {
        if (writes(series, file.real)) throw_clash(file.real, file.what);
    }
    files_.push_back(std::move(file));
}

void OutputClaims::protect(const fs::path& path, std::string what) {
    add({path, real_path_of(path), std::move(what)});
}

void OutputClaims::add_file(const fs::path& path) {
    add({path, real_path_of(path), ""});
}

std::vector<fs::path> OutputClaims::add_frames(const FramePattern& pattern) {
    if (!pattern.is_series()) {
        add_file(pattern.path());
        return has_contents(pattern.path()) ? std::vector{pattern.path()} : std::vector<fs::path>{};
    }
    const Series series{pattern, real_path_of(fs::absolute(pattern.path()).parent_path())};
    for (const File& file : files_) {
        if (writes(series, file.real)) throw_clash(file.path, file.what);
    }
    series_.push_back(series);
    std::vector<fs::path> existing;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(series.real_folder, ignored)) {
        if (!writes(series, entry.path())) continue;
        existing.push_back(entry.path());
        if (entry.is_symlink(ignored)) add_file(entry.path());
    }
    check_frames(first_);
    check_frames(last_);
    for (int64_t ahead = 1; ahead <= frames_checked_ahead; ++ahead) {
        check_frames((first_ / stride_ + ahead) * stride_);
    }
    return existing;
}

void OutputClaims::check_frames(int64_t step) const {
    if (series_.size() < 2 || step > last_) return;
    for (const Series& series : series_) {
        const fs::path frame = series.pattern.at(step);
        for (const Series& other : series_) {
            if (&other == &series || !writes(other, series.real_folder / frame.filename()))
                continue;
            throw_clash(frame, "");
        }
    }
}

}  // namespace runnel::cli
