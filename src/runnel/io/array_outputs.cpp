#include "runnel/io/array_outputs.hpp"

#include "runnel/io/array_file.hpp"
#include "runnel/io/formats/formats.hpp"
#include "runnel/io/formats/trajectory.hpp"
#include "runnel/io/formats/xyz_frame.hpp"
#include "runnel/io/hdf5/hdf5_file.hpp"
#include "runnel/io/hdf5/vtkhdf.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/gzip.hpp"
#include "runnel/io/streams/input.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel {
namespace {

namespace fs = std::filesystem;
using Outputs = std::vector<ArrayOutput>;

bool names_npy(const fs::path& file) {
    return data_extension(file) == ".npy" && !names_gzip(file);
}

std::vector<Outputs> outputs_by_file(const Outputs& outputs, Communicator* ranks) {
    std::vector<fs::path> paths(outputs.size());
    std::ranges::transform(outputs, paths.begin(), &ArrayOutput::path);
    std::vector<Outputs> groups;
    for (const std::vector<size_t>& indices : group_by_file(paths, ranks)) {
        groups.emplace_back();
        for (const size_t index : indices) groups.back().push_back(outputs[index]);
    }
    return groups;
}

void check_file(const fs::path& file, const Outputs& group) {
    const bool has_own_check = names_vtkhdf(file) || names_xyz(file);
    for (const ArrayOutput& output : group) {
        if (has_own_check) {
            check_output(output.path);
        } else {
            check_output(output.path, output.values.dtype, output.values.shape);
        }
    }
    naming_file(file, [&] {
        if (names_hdf5(file)) check_hdf5(file, named_in_file(group));
        if (names_vtkhdf(file)) check_vtkhdf(named_in_file(group));
        if (names_xyz(file)) check_xyz(group);
    });
}

PendingFile stage_xyz(const fs::path& file, const Outputs& group, Communicator* ranks) {
    const std::string text = naming_file(file, [&] { return xyz_frame(group, ranks); });
    std::optional<PendingFile> staged;
    on_first_rank(ranks,
                  [&] { staged.emplace(file, [&](std::ostream& output) { output << text; }); });
    return staged ? std::move(*staged) : PendingFile();
}

}  // namespace

std::vector<std::vector<size_t>> group_by_file(const std::vector<fs::path>& paths,
                                               Communicator* ranks) {
    std::vector<size_t> group_of;
    on_first_rank(ranks, [&] {
        std::map<fs::path, size_t> files;
        for (const fs::path& path : paths) {
            const fs::path real = real_path_of(output_target(path).file);
            group_of.push_back(files.emplace(real, files.size()).first->second);
        }
    });
    group_of = from_first_rank(ranks, group_of);
    std::vector<std::vector<size_t>> groups;
    for (size_t index = 0; index < paths.size(); ++index) {
        if (group_of[index] == groups.size()) groups.emplace_back();
        groups[group_of[index]].push_back(index);
    }
    return groups;
}

Outputs named_in_file(Outputs outputs) {
    for (ArrayOutput& output : outputs) {
        const OutputTarget target = output_target(output.path);
        output.path = target.file;
        if (!target.array.empty()) output.name = target.array;
    }
    return outputs;
}

bool holds_several_arrays(const fs::path& file) {
    return names_xyz(file) || !output_target(with_array_name(file, "array")).array.empty();
}

void check_outputs(const Outputs& outputs, Communicator* ranks, bool are_split) {
    for (const Outputs& group : outputs_by_file(outputs, ranks)) {
        const fs::path file = output_target(group.front().path).file;
        on_first_rank(ranks, [&] { check_file(file, group); });
        if (are_split && (names_npy(file) || names_hdf5(file) || names_vtkhdf(file)))
            require_shared_folder(ranks, file);
    }
}

std::vector<PendingFile> stage_outputs(const Outputs& outputs, Communicator* ranks) {
    std::vector<PendingFile> files;
    for (const Outputs& group : outputs_by_file(outputs, ranks)) {
        const fs::path file = output_target(group.front().path).file;
        if (names_npy(file)) {
            files.push_back(stage_npy(file, group.front().values, ranks));
        } else if (names_hdf5(file)) {
            files.push_back(stage_hdf5(file, named_in_file(group), file, ranks));
        } else if (names_vtkhdf(file)) {
            files.push_back(stage_vtkhdf(file, named_in_file(group), ranks));
        } else if (names_xyz(file)) {
            files.push_back(stage_xyz(file, group, ranks));
        } else {
            for (const ArrayOutput& output : group) {
                with_whole(output.values, ranks, [&](const HostArray& whole) {
                    SaveOptions options = output.options;
                    options.staged = files;
                    files.push_back(
                        stage_array(with_array_name(output.path, output.name), whole, options));
                });
            }
        }
    }
    return files;
}

}  // namespace runnel
