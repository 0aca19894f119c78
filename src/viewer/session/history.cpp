#include "viewer/session/history.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/sketch/shadertoy/shader_clock.hpp"

namespace runnel::viewer {
namespace {

constexpr size_t max_entries = 128;
constexpr int64_t max_budget = int64_t{2} << 30;
/// For a device that shares the host's memory, or does not tell how much it has.
constexpr int64_t modest_budget = int64_t{256} << 20;
constexpr int64_t memory_per_budget = 8;

/// The params that a rewind leaves as they are: all but what a shader's clock has gained.
ParamValues lasting_params(ParamValues params) {
    params.erase(time_shift_param);
    params.erase(delta_shift_param);
    return params;
}

}  // namespace

int64_t History::Entry::reach(const SketchRun& simulation) const {
    const bool is_same = digest == simulation.sketch().digest &&
                         lasting_params(params) == lasting_params(simulation.params());
    return is_same ? undisturbed_until : snapshot.step;
}

History::History(Device& device) {
    const gl::Capabilities& capabilities = device.engine().capabilities();
    budget_ = capabilities.software || capabilities.memory_bytes == 0
                  ? modest_budget
                  : std::min(max_budget, capabilities.memory_bytes / memory_per_budget);
}

bool History::has_room_for(const SketchRun& simulation) const {
    return 2 * simulation.snapshot_bytes() <= budget_;
}

int64_t History::bytes() const {
    int64_t bytes = 0;
    const Snapshot* earlier = nullptr;
    for (const Entry& entry : entries_) {
        bytes += entry.snapshot.bytes_beyond(earlier);
        earlier = &entry.snapshot;
    }
    return bytes;
}

void History::record(SketchRun& simulation) {
    if (!has_room_for(simulation)) return;
    // Room is made first, so that the memory never passes the budget.
    const int64_t step = simulation.step_index();
    while (!entries_.empty() && entries_.back().snapshot.step >= step) {
        entries_.pop_back();
        may_share_ = false;
    }
    while (entries_.size() > 1 &&
           (entries_.size() >= max_entries || bytes() + simulation.snapshot_bytes() > budget_))
        drop_densest();
    const Snapshot* earlier = may_share_ && !entries_.empty() ? &entries_.back().snapshot : nullptr;
    entries_.push_back(
        {simulation.snapshot(earlier), simulation.params(), simulation.sketch().digest});
    may_share_ = true;
}

void History::drop_densest() {
    // The first entry stays. A gap counts for less the further back it lies.
    const auto step = [&](size_t at) { return static_cast<double>(entries_[at].snapshot.step); };
    const size_t last = entries_.size() - 1;
    const auto gap = [&](size_t at) {
        return (step(at + 1) - step(at - 1)) / std::sqrt(step(last) - step(at));
    };
    size_t densest = 1;
    for (size_t at = 2; at < last; ++at) {
        if (gap(at) < gap(densest)) densest = at;
    }
    Entry& before = entries_[densest - 1];
    if (before.undisturbed_until > entries_[densest].snapshot.step)
        before.undisturbed_until = entries_[densest].undisturbed_until;
    may_share_ &= densest != last;
    entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(densest));
}

void History::keep_ends() {
    while (entries_.size() > 2) drop_densest();
}

void History::branch_at(int64_t step) {
    while (!entries_.empty() && entries_.back().snapshot.step > step) {
        entries_.pop_back();
        may_share_ = false;
    }
    if (entries_.empty()) return;
    entries_.back().undisturbed_until = std::min(entries_.back().undisturbed_until, step);
}

void History::follow_rebuild(const SketchRun& simulation) {
    may_share_ = false;
    std::erase_if(entries_, [&](const Entry& entry) { return !simulation.fits(entry.snapshot); });
}

const History::Entry& History::entry_for(int64_t step, const SketchRun& simulation) const {
    const auto later = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.snapshot.step > step; });
    if (later == entries_.begin()) return *later;
    const Entry& earlier = *std::prev(later);
    const int64_t shortfall = step - std::min(step, earlier.reach(simulation));
    return later != entries_.end() && later->snapshot.step - step < shortfall ? *later : earlier;
}

}  // namespace runnel::viewer
