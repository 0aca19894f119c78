#include "runnel/sketch/run/checkpoint_files.hpp"

#include <fstream>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel {
namespace {

/// A hash of a checkpoint's start, which has its header, and of its end, which is a checksum.
uint64_t fingerprint_of(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string start(1 << 16, '\0');
    std::string end(4, '\0');
    file.read(start.data(), std::ssize(start));
    file.clear();
    file.seekg(-std::ssize(end), std::ios::end).read(end.data(), std::ssize(end));
    return stable_hash(end, stable_hash(start));
}

}  // namespace

void CheckpointFiles::protect(const SketchFiles& sketch) {
    // Real paths stay right if the program changes its folder.
    for (const std::string& path : sketch.paths_on_disk())
        sketch_files_.push_back(real_path_of(path));
}

Checkpoint CheckpointFiles::resume(const std::filesystem::path& path) {
    Checkpoint saved = load_checkpoint(path, ranks_);
    if (is_first_rank(ranks_)) own_[real_path_of(path)] = fingerprint_of(path);
    return saved;
}

std::optional<std::string> CheckpointFiles::make_room(const std::filesystem::path& path) const {
    if (!has_contents(path)) return std::nullopt;
    const auto own = own_.find(real_path_of(path));
    if (own != own_.end() && own->second == fingerprint_of(path)) return std::nullopt;
    return move_aside(path, "is not a checkpoint of this run");
}

std::optional<std::string> CheckpointFiles::save(const std::filesystem::path& path,
                                                 const Checkpoint& checkpoint) {
    on_first_rank(ranks_, [&] {
        for (const std::string& file : sketch_files_) {
            if (!same_file(path, file)) continue;
            throw_input_error("{}: it is a file of the running sketch; choose another name",
                              path.string());
        }
    });
    PendingFile file = stage_checkpoint(path, checkpoint, ranks_);
    std::optional<std::string> note;
    on_first_rank(ranks_, [&] {
        const uint64_t fingerprint = fingerprint_of(file.temporary());
        note = make_room(path);
        file.commit();
        own_[real_path_of(path)] = fingerprint;
    });
    return note;
}

std::optional<std::string> CheckpointFiles::save(const std::filesystem::path& path,
                                                 SketchRun& run) {
    return save(path, run.checkpoint_in_parts());
}

}  // namespace runnel
