#include "cli/run/run_files.hpp"

#include <cmath>
#include <utility>

#include "cli/run/run_paths.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/array_outputs.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/shadertoy/shader_clock.hpp"

namespace runnel::cli {
namespace {

/// Browsers slow down a GIF that has more frames a second.
constexpr double max_played_gif_rate = 50;

}  // namespace

RunFiles::RunFiles(const RunRequest& request, Device& device, SketchRun& simulation,
                   OutputClaims claims)
    : request_(request),
      device_(device),
      simulation_(simulation),
      ranks_(simulation.ranks()),
      claims_(std::move(claims)) {
    const int64_t step = simulation.step_index();
    std::vector<ArrayOutput> outputs;
    std::vector<FieldFile> growing;
    std::vector<std::filesystem::path> growing_paths;
    bool are_split = false;
    for (const FieldFile& output : request.outputs) {
        const FramePattern pattern(output.file);
        outputs.push_back(simulation.output(output.field, pattern.at(step)));
        are_split |= !simulation.slabs_of(output.field).empty();
        has_frames_ |= pattern.is_series();
        if (request.resume_file && !request.every) require_no_history(simulation, output);
        if (!is_history(request, output.file)) continue;
        growing.push_back(output);
        growing_paths.emplace_back(output.file);
    }
    check_outputs(outputs, ranks_, are_split);
    if (request.checkpoint_file)
        require_shared_folder(ranks_, FramePattern(*request.checkpoint_file).at(step));
    for (const std::vector<size_t>& group : group_by_file(growing_paths, ranks_)) {
        std::vector<FieldFile> fields(group.size());
        std::ranges::transform(group, fields.begin(), [&](size_t index) { return growing[index]; });
        histories_.push_back(history_of(simulation, fields));
    }
    has_frames_ |= !histories_.empty() || request.video_file ||
                   FramePattern(request.image_file.value_or("")).is_series();
    if (request.metrics_file) metrics_.emplace(*request.metrics_file, simulation);
    if (!request.image_file && !request.video_file) return;
    view_ = default_view_settings(simulation);
    // A mistake in the view must not wait for the end of a long run.
    const ViewSpec& view = simulation.sketch().view;
    if (view.color || view.markers || !view.other_curves.empty()) prepare_view(device_, simulation);
    if (request.image_size) {
        view_.width = request.image_size->width;
        view_.height = request.image_size->height;
    }
    if (!request.video_file) return;
    const int64_t every = request.every.value_or(1);
    double rate = video_frame_rate(simulation.sketch(), simulation.params(), every);
    if (request.frames_per_second) {
        rate = static_cast<double>(*request.frames_per_second);
    } else if (rate > max_played_gif_rate && lower_case(*request.video_file).ends_with(".gif")) {
        const double samples = std::ceil(rate / max_played_gif_rate);
        rate /= samples;
        video_stride_ = every * static_cast<int64_t>(samples);
    }
    on_first_rank(ranks_, [&] {
        video_ = std::make_unique<RunVideo>(*request.video_file, view_.width, view_.height, rate);
    });
}

std::vector<std::filesystem::path> RunFiles::history_paths() const {
    std::vector<std::filesystem::path> paths;
    if (request_.metrics_file) paths.emplace_back(*request_.metrics_file);
    if (request_.video_file) paths.emplace_back(*request_.video_file);
    for (const auto& history : histories_) paths.push_back(history->path());
    return paths;
}

void RunFiles::resume_history(const Checkpoint& resumed) {
    if (request_.video_file) on_first_rank(ranks_, [&] { video_->resume(resumed); });
    // If the command or an edit has changed the state, no old record can be expected to match it.
    const Checkpoint present = simulation_.checkpoint_without_fields();
    const bool changed = !request_.inputs.empty() || present.digest != resumed.digest ||
                         present.seed != resumed.seed || present.params != resumed.params;
    if (metrics_) metrics_->resume_at(simulation_, changed);
    for (const auto& history : histories_) history->resume(changed);
}

void RunFiles::record(StabilityWatch& watch) {
    const int64_t step = simulation_.step_index();
    if (has_frames_) {
        simulation_.require_stable();
        on_first_rank(ranks_, [&] { claims_.check_frames(step); });
    }
    if (metrics_) metrics_->add_row(simulation_, watch);
    if (!has_frames_) return;
    save_files(true);
    for (const auto& history : histories_) history->record();
    if (!request_.video_file || !has_video_frame(step)) return;
    draw();
    on_first_rank(ranks_, [&] { video_->add(step, picture_.value()); });
}

bool RunFiles::has_video_frame(int64_t step) const {
    // A shader has drawn nothing before its first step.
    const bool is_blank = step == 0 && has_shader_clock(simulation_.sketch());
    if (step % video_stride_ != 0 || (is_blank && request_.max_steps() >= video_stride_))
        return false;
    return ask_first_rank(ranks_, [&] { return video_->wants(step); });
}

void RunFiles::sync() const {
    on_first_rank(ranks_, [&] {
        if (metrics_) metrics_->sync();
        for (const auto& history : histories_) history->sync();
    });
}

void RunFiles::save_video() {
    if (video_) std::exchange(video_, nullptr)->save(simulation_);
}

void RunFiles::save_results() {
    save_files(false);
}

void RunFiles::draw() {
    if (drawn_step_ == simulation_.step_index()) return;
    const Picture drawn = draw_view(device_, simulation_, view_);
    if (is_first_rank(ranks_)) picture_ = download(device_, drawn.pixels);
    drawn_step_ = simulation_.step_index();
}

void RunFiles::save_files(bool frames) {
    const int64_t step = simulation_.step_index();
    std::vector<ArrayOutput> outputs;
    for (const auto& [field, file] : request_.outputs) {
        const FramePattern pattern(file);
        if (pattern.is_series() != frames || is_history(request_, file)) continue;
        outputs.push_back(simulation_.output(field, pattern.at(step)));
    }
    std::vector<PendingFile> files = stage_outputs(outputs, ranks_);
    const FramePattern image(request_.image_file.value_or(""));
    const bool has_image = request_.image_file && image.is_series() == frames;
    if (has_image) draw();
    on_first_rank(ranks_, [&] {
        if (has_image) files.push_back(stage_picture(image.at(step), picture_.value()));
        for (PendingFile& file : files) file.commit();
    });
}

}  // namespace runnel::cli
