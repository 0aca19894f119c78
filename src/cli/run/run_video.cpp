#include "cli/run/run_video.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/console.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel::cli {
namespace {

std::string settings_hash(const Checkpoint& saved) {
    const Json settings{saved.title, saved.seed, saved.params};
    return format_text("{:x}",
                       stable_hash(settings.dump(-1, ' ', false, Json::error_handler_t::replace)));
}

}  // namespace

RunVideo::RunVideo(std::filesystem::path path, int width, int height, double frames_per_second)
    : path_(std::move(path)),
      form_(format_text("{}x{}@{}", width, height, frames_per_second)),
      video_(path_, width, height, frames_per_second) {}

void RunVideo::resume(const Checkpoint& resumed) {
    if (!has_contents(path_)) return;
    if (!keep_frames(resumed)) {
        return note(move_aside(
            path_, "is not marked as an earlier part of this run at this size and rate"));
    }
    const Span& span = spans_.back();
    if (span.last() + span.stride <= resumed.step) {
        note(format_text("{} has no frames between steps {} and {}", path_.string(), span.last(),
                         resumed.step));
    }
}

bool RunVideo::keep_frames(const Checkpoint& resumed) {
    std::set<std::string> settings;
    std::vector<std::array<int32_t, 3>> old_spans;
    try {
        const Json comment = Json::parse(video_comment(path_));
        if (comment.at("form") != form_) return false;
        comment.at("settings").get_to(settings);
        comment.at("steps").get_to(old_spans);
    } catch (const Json::exception&) {
        return false;
    }
    std::vector<Span> kept;
    int64_t frames = 0;
    for (const auto& [first, stride, count] : old_spans) {
        if (first > resumed.step || stride < 1) break;
        kept.push_back(
            {first, stride, std::min<int64_t>(count, (resumed.step - first) / stride + 1)});
        frames += kept.back().count;
    }
    if (frames < 1 || !settings.contains(settings_hash(resumed)) || !video_.keep_frames(frames)) {
        return false;
    }
    spans_ = std::move(kept);
    settings_ = std::move(settings);
    return true;
}

void RunVideo::add(int64_t step, const HostArray& pixels) {
    video_.add(pixels);
    if (!spans_.empty()) {
        Span& span = spans_.back();
        if (span.count == 1) span.stride = step - span.first;
        if (step == span.last() + span.stride) {
            ++span.count;
            return;
        }
    }
    spans_.push_back({step, 1, 1});
}

void RunVideo::save(const SketchRun& simulation) {
    if (spans_.empty()) return;
    settings_.insert(settings_hash(simulation.checkpoint_without_fields()));
    Json steps = Json::array();
    for (const auto& [first, stride, count] : spans_) steps.push_back({first, stride, count});
    const Json comment{{"form", form_}, {"settings", settings_}, {"steps", steps}};
    video_.finish(comment.dump()).commit();
}

}  // namespace runnel::cli
