#pragma once

#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel {

/// Loads and saves one run's checkpoints. Saving replaces only a file that this run resumed from or
/// saved; any other is moved aside.
class CheckpointFiles {
public:
    /// From now on, `save` refuses the paths of this sketch's files.
    void protect(const SketchFiles& sketch);
    /// Loads the checkpoint that the run goes on from.
    Checkpoint resume(const std::filesystem::path& path);
    /// Returns a note for the user if it moved a file aside.
    std::optional<std::string> save(const std::filesystem::path& path,
                                    const Checkpoint& checkpoint);
    /// Moves another run's file aside now, as `save` would later.
    std::optional<std::string> make_room(const std::filesystem::path& path) const;
    /// Call it when the run starts again: its earlier checkpoints then count as another run's.
    void forget() { own_.clear(); }

private:
    std::vector<std::string> sketch_files_;
    /// Fingerprints by real path, which show if another program has replaced a file since.
    std::map<std::filesystem::path, uint64_t> own_;
};

}  // namespace runnel
