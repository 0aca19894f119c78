#include "cli/run/run_paths.hpp"

#include <set>

#include "cli/run/metrics_table.hpp"
#include "runnel/core/named.hpp"
#include "runnel/io/array_outputs.hpp"
#include "runnel/io/formats/trajectory.hpp"
#include "runnel/io/hdf5/vtkhdf.hpp"
#include "runnel/io/pictures/video.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel::cli {
namespace {

void require_no_checkpoint(const std::filesystem::path& path) {
    if (!is_checkpoint(path)) return;
    throw_input_error("{}: an output would replace it, and it is a checkpoint; choose another name",
                      path.string());
}

/// If `--every` has no other use, a name like `t%dms.npy` must have been meant as a pattern.
void require_no_lost_frames(const RunRequest& request, const std::vector<FramePattern>& outputs) {
    if (!request.every || request.until || request.metrics_file || request.video_file) return;
    for (const FramePattern& output : outputs) {
        if (output.is_series() || is_history(request, output.path())) return;
    }
    for (const FramePattern& output : outputs) {
        if (output.path().native().find("%d", file_name_start(output.path())) == std::string::npos)
            continue;
        throw_input_error(
            "{}: a %d before a letter is part of the name, so this saves no frames; write %01d "
            "for frames, or leave out --every",
            output.path().string());
    }
}

/// Refuses a metrics file that is also an input, since the first step would overwrite it.
void require_no_input(const RunRequest& request, const std::string& metrics_file) {
    for (const auto& [field, source] : request.inputs) {
        // Columns may follow the file's name, after a colon.
        for (size_t end = 0; end != std::string::npos;) {
            end = source.find(':', end + 1);
            if (!same_file(source.substr(0, end), metrics_file)) continue;
            throw_input_error(
                "{}: the metrics would replace it, and it is the input for '{}'; choose another "
                "name",
                metrics_file, field);
        }
    }
}

/// A VTKHDF file keeps no earlier arrays, so a pattern cannot number them.
void require_no_numbered_arrays(const RunRequest& request) {
    for (const auto& [field, file] : request.outputs) {
        const std::filesystem::path path = output_target(file).file;
        if (!names_vtkhdf(path) || !FramePattern(file).is_series() ||
            FramePattern(path).is_series())
            continue;
        throw_input_error(
            "{}: each frame would replace the last; leave out the %d for a time series", file);
    }
}

void claim_paths(const RunRequest& request, const SketchFiles& files, const Sketch& sketch,
                 int64_t first_step, OutputClaims& claims) {
    if (request.image_size && !request.image_file && !request.video_file)
        throw_input_error("--image-size requires --image or --video");
    for (const std::string& path : files.paths_on_disk()) {
        claims.protect(path, "a file of the running sketch");
    }
    std::vector<FramePattern> outputs;
    std::vector<std::filesystem::path> targets;
    std::set<std::pair<std::string, std::filesystem::path>> properties;
    for (const auto& [field, file] : request.outputs) {
        require_visible_field(sketch, field);
        check_output(outputs.emplace_back(file).at(first_step));
        if (!names_xyz(file)) {
            targets.emplace_back(with_array_name(file, field));
        } else if (!properties.emplace(field, real_path_of(file)).second) {
            require_distinct({file, file});
        }
    }
    require_distinct(targets);
    require_no_numbered_arrays(request);
    if (request.image_file) {
        check_picture_output(outputs.emplace_back(*request.image_file).at(first_step));
    }
    require_no_lost_frames(request, outputs);
    std::set<std::filesystem::path> shared;
    for (const FramePattern& output : outputs) {
        const OutputTarget target = output_target(output.path());
        if (holds_several_arrays(target.file) && !shared.insert(real_path_of(target.file)).second)
            continue;
        for (const auto& existing : claims.add_frames(FramePattern(target.file)))
            require_no_checkpoint(existing);
    }
    if (request.metrics_file) {
        check_metrics_output(*request.metrics_file, sketch);
        require_no_input(request, *request.metrics_file);
    }
    if (request.video_file) check_video_output(*request.video_file);
    for (const std::optional<std::string>& file : {request.metrics_file, request.video_file}) {
        if (!file) continue;
        require_no_checkpoint(*file);
        claims.add_file(*file);
    }
    if (request.checkpoint_file) {
        const FramePattern pattern(*request.checkpoint_file);
        check_writable(pattern.at(first_step));
        claims.add_frames(pattern);
    }
}

}  // namespace

bool is_history(const RunRequest& request, const std::string& file) {
    return request.every && (names_xyz(file) || names_vtkhdf(output_target(file).file)) &&
           !FramePattern(file).is_series();
}

OutputClaims check_run_paths(const RunRequest& request, const SketchFiles& files,
                             const Sketch& sketch, int64_t first_step, Communicator* ranks) {
    OutputClaims claims(first_step, first_step + request.max_steps(), request.every.value_or(1));
    on_first_rank(ranks, [&] { claim_paths(request, files, sketch, first_step, claims); });
    return claims;
}

}  // namespace runnel::cli
