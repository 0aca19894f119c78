#include "cli/run/run_files.hpp"

#include <fstream>
#include <utility>

#include "cli/run/run_paths.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/io/formats/trajectory.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel::cli {
namespace {

/// Without `--every`, a resumed run would replace a whole trajectory with a single frame.
void require_no_trajectory(const std::string& file, std::optional<int64_t> atoms) {
    if (!names_xyz(file)) return;
    std::ifstream input(file, std::ios::binary);
    if (!skip_trajectory_frame(input, atoms)) return;
    throw_input_error(
        "{}: one frame would replace it, and it is a trajectory; give --every to continue it, or "
        "choose another name",
        file);
}

}  // namespace

RunFiles::RunFiles(const RunRequest& request, Device& device, SketchRun& simulation,
                   OutputClaims claims)
    : request_(request), device_(device), simulation_(simulation), claims_(std::move(claims)) {
    for (const auto& [field, file] : request.outputs) {
        const DType dtype = require_visible_field(simulation.sketch(), field).type.dtype;
        const Shape shape = simulation.shape_of(field);
        const FramePattern pattern(file);
        check_output(pattern.at(simulation.step_index()), dtype, shape);
        has_frames_ |= pattern.is_series();
        std::optional<int64_t> atoms = shape[0];
        if (population_of(simulation.sketch(), field) != nullptr) atoms.reset();
        if (request.resume_file && !request.every) require_no_trajectory(file, atoms);
        if (!is_trajectory(request, file)) continue;
        trajectories_.try_emplace(file, file, "", [atoms](std::istream& input) {
            return skip_trajectory_frame(input, atoms);
        });
    }
    has_frames_ |= !trajectories_.empty() || request.video_file ||
                   FramePattern(request.image_file.value_or("")).is_series();
    if (request.metrics_file) metrics_.emplace(*request.metrics_file, simulation);
    if (!request.image_file && !request.video_file) return;
    view_ = default_view_settings(simulation);
    if (request.image_size) {
        view_.width = request.image_size->width;
        view_.height = request.image_size->height;
    }
    if (!request.video_file) return;
    video_ = std::make_unique<RunVideo>(*request.video_file, view_.width, view_.height,
                                        request.frames_per_second);
}

std::vector<std::filesystem::path> RunFiles::history_paths() const {
    std::vector<std::filesystem::path> paths;
    if (request_.metrics_file) paths.emplace_back(*request_.metrics_file);
    if (request_.video_file) paths.emplace_back(*request_.video_file);
    for (const auto& [file, log] : trajectories_) paths.emplace_back(file);
    return paths;
}

void RunFiles::resume_history(const Checkpoint& resumed) {
    if (video_) video_->resume(resumed);
    // If the command or an edit has changed the state, no old record can be expected to match it.
    const Checkpoint present = simulation_.checkpoint_without_fields();
    const bool changed = !request_.inputs.empty() || present.digest != resumed.digest ||
                         present.seed != resumed.seed || present.params != resumed.params;
    if (metrics_) {
        const StepLog::Matches matches = [&](const std::string& row) {
            return metrics_->describes(row, simulation_);
        };
        metrics_->resume(resumed.step, changed ? nullptr : matches);
    }
    const NameSet measured = fields_written_by(simulation_.sketch().measure);
    for (const FieldFile& output : request_.outputs) {
        const auto log = trajectories_.find(output.file);
        if (log == trajectories_.end()) continue;
        const StepLog::Matches matches = [&](const std::string& frame) {
            return frame == trajectory_frame(simulation_.xyz_text(output.field), resumed.step);
        };
        log->second.resume(resumed.step,
                           changed || measured.contains(output.field) ? nullptr : matches);
    }
}

void RunFiles::record(StabilityWatch& watch) {
    const int64_t step = simulation_.step_index();
    if (has_frames_) {
        simulation_.require_stable();
        claims_.check_frames(step);
    }
    if (metrics_) metrics_->add_row(simulation_, watch);
    if (!has_frames_) return;
    save_files(true);
    for (const auto& [field, file] : request_.outputs) {
        const auto log = trajectories_.find(file);
        if (log == trajectories_.end() || !log->second.wants(step)) continue;
        log->second.add(step, trajectory_frame(simulation_.xyz_text(field), step));
    }
    if (video_ && video_->wants(step)) video_->add(step, picture());
}

void RunFiles::sync() const {
    if (metrics_) metrics_->sync();
    for (const auto& [file, log] : trajectories_) log.sync();
}

void RunFiles::save_video() {
    if (video_) std::exchange(video_, nullptr)->save(simulation_);
}

void RunFiles::save_results() {
    save_files(false);
}

const HostArray& RunFiles::picture() {
    if (!picture_ || drawn_step_ != simulation_.step_index()) {
        picture_ = download(device_, draw_view(device_, simulation_, view_).pixels);
        drawn_step_ = simulation_.step_index();
    }
    return *picture_;
}

void RunFiles::save_files(bool frames) {
    const int64_t step = simulation_.step_index();
    std::vector<PendingFile> files;
    for (const auto& [field, file] : request_.outputs) {
        const FramePattern pattern(file);
        if (pattern.is_series() != frames || trajectories_.contains(file)) continue;
        files.push_back(simulation_.stage(field, pattern.at(step), files));
    }
    if (request_.image_file) {
        const FramePattern pattern(*request_.image_file);
        if (pattern.is_series() == frames)
            files.push_back(stage_picture(pattern.at(step), picture()));
    }
    for (PendingFile& file : files) file.commit();
}

}  // namespace runnel::cli
