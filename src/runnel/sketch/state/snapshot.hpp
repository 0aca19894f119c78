#pragma once

#include <map>

#include "runnel/compute/array.hpp"
#include "runnel/sketch/model/grid.hpp"
#include "runnel/sketch/model/timeline.hpp"

namespace runnel {

struct State;

/// The state of a simulation on one device, which stays on that device. It fits any run of a sketch
/// whose fields have the same types and shapes, whatever its code, params and back end.
struct Snapshot {
    struct Values {
        std::string type;
        Grid grid;
        Array array;
        /// The field's version, by which a later snapshot knows that it can share the array.
        int64_t version;
    };

    int64_t step = 0;
    std::vector<Timeline> timelines;
    std::map<std::string, Values> fields;

    /// The memory that it holds, without what it shares with `earlier`, which may be null.
    int64_t bytes_beyond(const Snapshot* earlier) const;
};

/// The memory of a snapshot that shares nothing.
int64_t snapshot_bytes(const State& state);
/// `earlier` is null, or a snapshot of the same State.
Snapshot take_snapshot(State& state, const Snapshot* earlier);
bool fits(const Snapshot& snapshot, const State& state);
/// The snapshot must fit. Errors that kernels have found since are forgotten.
void restore_snapshot(State& state, const Snapshot& snapshot);

}  // namespace runnel
