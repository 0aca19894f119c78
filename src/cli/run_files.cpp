#include "cli/run_files.hpp"

#include <algorithm>

#include "cli/outputs.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/named.hpp"

namespace runnel::cli {
namespace {

namespace fs = std::filesystem;

/// The file with the step in place of a `%d` or `%05d` in its name; nothing if it has none.
std::optional<fs::path> frame_of(const fs::path& file, int64_t step) {
    std::string name = file.filename();
    for (size_t at = 0; (at = name.find('%', at)) != std::string::npos; ++at) {
        const bool padded = name.compare(at, 2, "%0") == 0 && at + 2 < name.size() &&
                            std::isdigit(static_cast<unsigned char>(name[at + 2])) != 0;
        const size_t letter = at + (padded ? 3 : 1);
        if (letter >= name.size() || name[letter] != 'd') continue;
        name.replace(at, letter + 1 - at,
                     format_text("{:0{}}", step, padded ? std::max(1, name[at + 2] - '0') : 1));
        return file.parent_path() / name;
    }
    return std::nullopt;
}

bool is_series(const fs::path& file) {
    return frame_of(file, 0).has_value();
}

fs::path first_file(const fs::path& file) {
    return frame_of(file, 0).value_or(file);
}

}  // namespace

void check_run_files(const RunRequest& request, const Sketch& sketch) {
    std::vector<fs::path> paths;
    for (const auto& [field, file] : request.outputs) {
        require_named(sketch.fields, field, "field");
        check_output(paths.emplace_back(first_file(file)));
    }
    if (request.image_file)
        check_picture_output(paths.emplace_back(first_file(*request.image_file)));
    if (request.metrics_file) paths.emplace_back(*request.metrics_file);
    if (request.video_file) check_video_output(paths.emplace_back(*request.video_file));
    if (request.checkpoint_file) check_writable(paths.emplace_back(*request.checkpoint_file));
    if (request.image_size && !request.image_file && !request.video_file)
        refuse("--image-size requires --image or --video");
    require_distinct(paths);
}

RunFiles::RunFiles(const RunRequest& request, Device& device, SketchRun& simulation)
    : request_(request), device_(device), simulation_(simulation) {
    for (const auto& [field, file] : request.outputs) {
        const DType dtype = require_named(simulation.sketch().fields, field, "field").type.dtype;
        check_output(first_file(file), dtype, simulation.shape_of(field));
    }
    if (!request.image_file && !request.video_file) return;
    view_ = default_view_settings(simulation);
    if (request.image_size) {
        view_.width = request.image_size->width;
        view_.height = request.image_size->height;
    }
    if (request.video_file)
        video_.emplace(*request.video_file, view_.width, view_.height, request.frames_a_second);
}

bool RunFiles::has_frames() const {
    return video_ || is_series(request_.image_file.value_or("")) ||
           std::ranges::any_of(request_.outputs,
                               [](const auto& output) { return is_series(output.file); });
}

void RunFiles::save_frames() {
    if (!has_frames()) return;
    simulation_.require_stable();
    std::vector<PendingFile> files = stage(true);
    commit_all(files);
    if (video_) video_->add(draw());
}

std::vector<PendingFile> RunFiles::stage_results(bool complete) {
    std::vector<PendingFile> files;
    if (complete) files = stage(false);
    if (video_) files.push_back(video_->finish());
    return files;
}

HostArray RunFiles::draw() {
    return download(device_, draw_view(device_, simulation_, view_).pixels);
}

std::vector<PendingFile> RunFiles::stage(bool frames) {
    const auto path_of = [&](const std::string& file) {
        return frame_of(file, simulation_.step_index()).value_or(file);
    };
    std::vector<PendingFile> files;
    for (const auto& [field, file] : request_.outputs) {
        if (is_series(file) == frames) files.push_back(simulation_.stage(field, path_of(file)));
    }
    if (request_.image_file && is_series(*request_.image_file) == frames) {
        files.push_back(stage_picture(path_of(*request_.image_file), draw()));
    }
    return files;
}

}  // namespace runnel::cli
