#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace runnel::gl {

/// The ways a command can reach memory. Each has its own barrier bit.
enum class Path {
    storage,
    texture_fetch,
    buffer_update,
    framebuffer,
    pixel_transfer,
    texture_update
};
constexpr size_t path_count = 6;

/// A set of paths, one bit each.
using PathSet = unsigned;
constexpr PathSet bit(Path path) {
    return 1U << static_cast<unsigned>(path);
}

/// The numbers of the last commands that stored to and used a resource; 0 means never.
struct AccessHistory {
    uint64_t stored = 0;
    uint64_t used = 0;
};

struct Access {
    AccessHistory* history;
    Path path;
    /// True if a shader writes the resource through a storage block.
    bool stores = false;
};

/// Works out which barriers each command needs. Only shader stores are unordered in OpenGL: a
/// later use needs the bit of that use, and a store must also wait for earlier reads.
class HazardTracker {
public:
    /// Records a command, and returns the barriers to issue before it.
    PathSet next_command(std::span<const Access> accesses);
    uint64_t last_command() const { return command_; }
    /// Until `end_side_by_side`, commands get no storage barriers between them. Returns the barrier
    /// that must come before them all.
    PathSet begin_side_by_side();
    void end_side_by_side() { --side_by_side_; }

private:
    uint64_t command_ = 0;
    int side_by_side_ = 0;
    /// For each path, the number of the last command that a barrier has already covered.
    std::array<uint64_t, path_count> covered_{};
};

}  // namespace runnel::gl
