#pragma once

#include <deque>

#include "runnel/sketch/run/sketch_run.hpp"
#include "runnel/sketch/state/snapshot.hpp"

namespace runnel::viewer {

/// Snapshots of one run, from which it can be rewound. They grow sparser as they age, to stay
/// within a share of the device's memory.
class History {
public:
    struct Entry {
        Snapshot snapshot;
        ParamValues params;
        uint64_t digest = 0;
        /// Until this step, nobody painted on the run or changed it.
        int64_t undisturbed_until = INT64_MAX;

        /// How far stepping from the snapshot repeats the run, with the present code and params.
        int64_t reach(const SketchRun& simulation) const;
    };

    explicit History(Device& device);

    /// The most memory that the snapshots take.
    int64_t budget() const { return budget_; }
    /// False if the state is too large for two snapshots.
    bool has_room_for(const SketchRun& simulation) const;
    const std::deque<Entry>& entries() const { return entries_; }
    int64_t bytes() const;

    /// Adds the present state, in place of any at its step or later.
    void record(SketchRun& simulation);
    /// The run goes on from this step in a way of its own, so what came after it is forgotten.
    void branch_at(int64_t step);
    /// The simulation was built anew. Snapshots that no longer fit it are forgotten.
    void follow_rebuild(const SketchRun& simulation);
    /// Forgets all but the first and the last entry.
    void keep_ends();
    void clear() { entries_.clear(); }

    /// The entry from which the simulation gets closest to the step. There must be one.
    const Entry& entry_for(int64_t step, const SketchRun& simulation) const;

private:
    void drop_densest();

    int64_t budget_;
    std::deque<Entry> entries_;
    /// The last entry is of the present build, so the next may share its unchanged fields.
    bool may_share_ = false;
};

}  // namespace runnel::viewer
