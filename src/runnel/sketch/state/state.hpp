#pragma once

#include <deque>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/engine.hpp"
#include "runnel/sketch/binding/plan_inputs.hpp"
#include "runnel/sketch/model/debug_log.hpp"
#include "runnel/sketch/state/cell_list.hpp"
#include "runnel/sketch/state/faults.hpp"
#include "runnel/sketch/state/field.hpp"
#include "runnel/sketch/state/number_table.hpp"
#include "runnel/sketch/state/particle_set.hpp"
#include "runnel/sketch/state/seams.hpp"

namespace runnel {

/// What the passes and metrics of one simulation share.
struct State {
    Device& device;
    const Sketch& sketch;
    /// The back end that was asked for, which op passes hand on.
    Backend backend;
    uint64_t seed;
    ParamValues params;
    /// Null unless the simulation is being debugged.
    std::shared_ptr<DebugLog> debug;

    DeviceErrors errors;
    std::shared_ptr<FieldPool> pool = std::make_shared<FieldPool>();
    /// In the sketch's order.
    std::deque<Field> fields;
    int64_t step = 0;
    /// Grows whenever a result could change.
    int64_t version = 0;
    /// Empty unless the run is an ensemble. Each field then has its members one after another along
    /// its slowest axis, and `params` and `seed` are those of `selected`, or else the first.
    Sweep sweep;
    std::vector<RunMember> members;
    /// The first member's index in the sweep, of which this run may have only a part.
    int64_t first_member = 0;
    /// The one member whose values the fields hold, while a pass runs for each in turn.
    std::optional<int64_t> selected;
    /// The members that launches take. An `until` leaves out those that have met it.
    std::vector<IndexRange> active_members;
    /// Why a step ended halfway, if one did. The fields are then of no use, and each check throws
    /// it again.
    std::optional<RunError> failure;
    std::optional<NumberTable> numbers;
    /// A metric's value for each member, which waits for the device.
    std::function<const std::vector<double>&(const std::string& name)> metric;
    /// Brings a metric up to date in the table of numbers, without waiting.
    std::function<void(const std::string& name)> measure;
    /// An adaptive step is under way, so the table's `dt` stays as it is.
    bool holds_dt = false;
    /// The params and metrics that compiled code uses as floats, each with the place that does.
    std::map<std::string, std::string> float_params;
    std::map<std::string, std::string> float_metrics;

    /// What each op pass first had to tell the user, by the pass's name.
    std::map<std::string, std::vector<std::string>> op_notes;

    /// Null unless the run is split.
    Communicator* ranks = nullptr;
    Seams seams{device};
    /// Those of the Split.
    std::deque<ParticleSet> particle_sets;
    /// A pass is running only to find the remote cells that it reads, so it prints nothing.
    bool is_rehearsing = false;

    CellListCache cell_list;
    /// Every kernel compiled so far, with the name of its pass or metric.
    std::vector<std::pair<std::string, Kernel>> kernels;

    Field& field(std::string_view name);
    /// The field's shape in NumPy order, with a first axis for an ensemble's members, and a last
    /// one for the components of a vector.
    Shape shape_of(const Field& field) const;
    /// The field's values from all the ranks, each of which must call this.
    HostArray gather(const Field& field) const;
    /// This rank's slab of them, wherever its particles are. Every rank must call this too.
    HostArray download_slab(const Field& field) const;
    /// Null unless the field's rows move between ranks.
    ParticleSet* particle_set_of(const Field& field);
    /// Whether the field's rows are in the order of their indices. These two bring that about.
    bool is_at_home(const Field& field) const;
    void send_home(const Field& field);
    void send_home(const RowOrder& order);
    /// One member's value of a param, or else of a metric.
    double value_of(const std::string& name, size_t member) const;
    /// " for member 2 (rate=0.2)" in an ensemble, and otherwise nothing.
    std::string for_member(int64_t member) const;

    /// Sets each member's time to that of step 0.
    void start_timelines();
    /// Brings the members' timelines up to date with an adaptive step, which waits for the device.
    void fetch_time();
    /// Takes up the members' params after a change, so that their timelines go on with any new
    /// `dt`.
    void follow_params();
    /// The same after a change of their timelines, which an adaptive step keeps on the device.
    void publish_members();
    /// Waits for the device, and throws the first error of any kernel.
    void check_errors();
    /// Swaps in the drafts that a pass wrote.
    void commit(const FieldLayouts& written);
    /// Forgets the drafts of a pass that did not finish, which a later one must not take for its
    /// own.
    void abandon_drafts();
    /// Runs `work`. The fields are then as they were before it, if it threw or was a `trial`.
    void run_undoably(const std::function<void()>& work, bool trial = false);
};

/// Keeps the present values of some fields, and gives them back at the end of its scope.
class FieldHold {
public:
    explicit FieldHold(State& state) : state_(state) {}
    FieldHold(const FieldHold&) = delete;
    FieldHold& operator=(const FieldHold&) = delete;
    ~FieldHold();

    void add(Field& field) { held_.emplace_back(&field, field.stored()); }
    /// Leaves the fields as they now are.
    void release() { held_.clear(); }

private:
    State& state_;
    std::vector<std::pair<Field*, FieldCopy>> held_;
};

}  // namespace runnel
