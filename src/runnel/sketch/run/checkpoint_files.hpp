#pragma once

#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel {

class SketchRun;

/// Loads and saves one run's checkpoints. Saving replaces only a file that this run resumed from or
/// saved; any other is moved aside.
class CheckpointFiles {
public:
    CheckpointFiles() = default;
    /// With `ranks`, `resume` and `save` are collective, and each rank reads and writes its own
    /// rows.
    explicit CheckpointFiles(Communicator* ranks) : ranks_(ranks) {}

    /// From now on, `save` refuses the paths of this sketch's files.
    void protect(const SketchFiles& sketch);
    /// Loads the checkpoint that the run goes on from.
    Checkpoint resume(const std::filesystem::path& path);
    /// Returns a note for the user if it moved a file aside, on rank 0.
    std::optional<std::string> save(const std::filesystem::path& path,
                                    const Checkpoint& checkpoint);
    /// Saves the present state, with one field at a time in the host's memory.
    std::optional<std::string> save(const std::filesystem::path& path, SketchRun& run);
    /// Moves another run's file aside now, as `save` would later. Only rank 0 may call it.
    std::optional<std::string> make_room(const std::filesystem::path& path) const;
    /// Call it when the run starts again: its earlier checkpoints then count as another run's.
    void forget() { own_.clear(); }

private:
    Communicator* ranks_ = nullptr;
    std::vector<std::string> sketch_files_;
    /// Fingerprints by real path, which show if another program has replaced a file since.
    std::map<std::filesystem::path, uint64_t> own_;
};

}  // namespace runnel
