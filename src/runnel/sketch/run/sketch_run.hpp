#pragma once

#include <memory>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/engine.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/io/formats/checkpoint.hpp"
#include "runnel/sketch/codegen/generated_shader.hpp"
#include "runnel/sketch/model/debug_log.hpp"
#include "runnel/sketch/model/ensemble.hpp"
#include "runnel/sketch/model/params.hpp"
#include "runnel/sketch/model/stroke.hpp"
#include "runnel/sketch/model/tuning.hpp"
#include "runnel/sketch/run/pass_report.hpp"
#include "runnel/sketch/run/tuning_store.hpp"

namespace runnel {

class Communicator;
struct MemberDeal;
struct ArrayOutput;
struct Snapshot;

struct RunOptions {
    Backend backend = Backend::automatic;
    uint64_t seed = 0;
    /// Values of params by name, as typed after `--set NAME=`.
    std::map<std::string, std::string> params;
    /// Starting values by field. Their shapes set the params that the fields' shapes name.
    std::map<std::string, LoadedArray> inputs;
    SketchTuning tuning;
    /// What `runnel tune` remembered fills in the tuning and params that are not given here.
    bool recalls_tuning = false;
    /// Turns on `printf`, `assert`, bounds checks and the trap for NaN. Each run of a pass is then
    /// waited for; a step in which a check fails throws a CheckFailure, and is undone.
    std::shared_ptr<DebugLog> debug;
    /// A checkpoint to go on from, with its seed. `params` and `inputs` apply on top of it.
    std::shared_ptr<const Checkpoint> resume;
    /// More `inputs`, of any dtype, that are on the device already. They are copied.
    std::map<std::string, Array> device_inputs;
    /// Makes the run an ensemble, whose fields have a first axis of members. An input may have that
    /// axis too. Without it, a resumed run takes its checkpoint's sweep.
    Sweep sweep;
    /// Keeps the kernels and memory of `[[init]]`, which `SketchRun::start_again` needs.
    bool keeps_init = false;
    /// Splits the run between these ranks. Each must then make the same calls, with the same
    /// arguments, and gets the same answers. An ensemble's members are dealt to the ranks whole.
    std::shared_ptr<Communicator> ranks;
    /// Each rank's share of the rows. By default they follow RUNNEL_SHARES, or else the ranks'
    /// speed and memory.
    std::vector<double> shares;
    /// Leaves the members of such an ensemble for `SketchRun::hand_out`, if it can.
    bool awaits_hand_out = false;
    /// Runs only these members of the sweep. `inputs` are for all, and `resume` has only these.
    std::optional<IndexRange> members;
};

/// Whether these are the options of an ensemble on several ranks.
bool deals_members(const RunOptions& options);

/// Reads `source` (see `load_array`) in the type and columns that the field wants. With the
/// `ranks` of a split run it is collective, and leaves each rank to read its own rows later.
LoadedArray load_field(const Sketch& sketch, const std::string& field, const std::string& source,
                       Communicator* ranks = nullptr);
/// `load_field` for a run with these options, whose sweep, checkpoint and ranks must be set.
LoadedArray load_input(const Sketch& sketch, const std::string& field, const std::string& source,
                       const RunOptions& options);
/// Converts the values to the type that the field wants.
LoadedArray as_input(const Sketch& sketch, const std::string& field, HostArray values);

class Field;
struct PlanInputs;
struct StepPlan;

/// What a run with these options would be planned from on a device that need not be here. Saved
/// tuning and checkpoints are left out. With `shares`, they are the inputs of rank 0.
PlanInputs plan_inputs_for(const gl::Capabilities& device, const Sketch& sketch,
                           RunOptions options);

/// A running sketch. Whatever reads results first waits for the steps before it, runs the
/// `[[measure]]` passes, and throws if a pass read beyond its radius or had a loop cut short.
class SketchRun {
public:
    /// Compiles every pass and metric, and runs `[[init]]`. The device must outlive the run.
    SketchRun(Device& device, Sketch sketch, RunOptions options = {});
    SketchRun(SketchRun&&) noexcept;
    SketchRun& operator=(SketchRun&&) noexcept;
    ~SketchRun();

    const Sketch& sketch() const;
    const ParamValues& params() const;
    /// Empty unless the run is an ensemble. `params` then has those of its first member.
    const Sweep& sweep() const;
    int64_t members() const;
    const ParamValues& member_params(int64_t member) const;
    /// Steps taken so far.
    int64_t step_index() const;

    /// Compiles the kernels that `step(steps)` would, so that timing it measures stepping alone.
    void prepare(int64_t steps);
    /// Says that so many steps are to come. A run fuses only once it is known to be long enough to
    /// repay the compiling.
    void expect(int64_t steps = INT64_MAX);
    /// Queues steps. Results do not depend on how a run is cut into calls.
    void step(int64_t steps);
    /// Waits for the queued steps, and throws if they went wrong.
    void finish();

    /// Takes text as `RunOptions::params` does. A param that shapes a field restarts the
    /// simulation from `[[init]]`, without the inputs. After an error, nothing has changed.
    void set_param(const std::string& name, std::string_view text);
    /// The same for several at once.
    void change_params(const std::map<std::string, std::string>& texts);
    /// Sets all of them or none, and goes on from the same state. It refuses params that would
    /// change a field's shape, or that only `[[init]]` reads, with `way_out` at the message's end.
    void set_params(const std::map<std::string, std::string>& texts, std::string_view way_out);
    /// Starts again from `[[init]]`, without the inputs, with these params on top of the present.
    /// Unless it names a param, "seed" is the seed of the random numbers.
    void restart(const std::map<std::string, std::string>& texts);
    /// Starts again from `[[init]]` with the same plan and kernels, as a new run would with these
    /// params, inputs and seed. The structural params and the given fields must be as before.
    void start_again(ParamValues chosen, const std::map<std::string, Array>& inputs, uint64_t seed);
    /// Goes on from the same state. Both copies of the fields must fit on the device meanwhile.
    /// After an error, nothing has changed.
    void set_backend(Backend backend);
    /// Turns debugging on or off, in the way that `set_backend` switches.
    void set_debug(const std::shared_ptr<DebugLog>& log);
    /// A new simulation of an edited sketch, which has passed a trial step. It has a copy of each
    /// field whose type and shape are unchanged; the others start from `[[init]]`.
    SketchRun continued_with(const Sketch& edited);
    /// Runs the sketch's brush, which is compiled when first used.
    void paint(const Stroke& stroke);

    // These let a window look into a run on one device, and move about in it.
    /// Runs the passes that only draw again, as part of the last step. The fields that they write
    /// then follow the present code and params.
    void redraw();
    /// All the step's passes only draw, so that no step depends on the one before.
    bool is_stateless() const;
    /// Sets the step index of such a run. Its fields stay as they are.
    void skip_to(int64_t step);
    /// Shows the fields as they are after so many turns of the next step's passes, and returns the
    /// passes that had those turns. With 0 it goes back to the step's start, which it must before
    /// any call that changes or saves the state.
    std::vector<size_t> show_turns(int64_t turns);
    /// These four are described in state/snapshot.hpp.
    int64_t snapshot_bytes() const;
    Snapshot snapshot(const Snapshot* earlier);
    bool fits(const Snapshot& saved) const;
    void restore(const Snapshot& saved);

    /// The field's shape in NumPy order, with a first axis for an ensemble's members, and a last
    /// one for the components of a vector.
    Shape shape_of(const std::string& field) const;
    /// The field in place, in a buffer or packed. It does not wait, and is valid until the next
    /// step or change. A field of arrays or with half storage is copied.
    Array field(const std::string& name);
    HostArray read(const std::string& field);
    /// The field as it is now, to be read when it is saved: each rank gives its own rows.
    ArrayParts parts_of(const std::string& field);
    /// The same for `stage_outputs`, with what formats carry along: a rule, a box, the atoms'
    /// elements, the grid's spacing.
    ArrayOutput output(const std::string& field, const std::filesystem::path& path);
    /// Writes one such output, which is rank 0's to commit.
    PendingFile stage(const std::string& field, const std::filesystem::path& path);
    /// Overwrites the field, converting the values to its type.
    void write(const std::string& field, HostArray values);
    void write(const std::string& field, const Array& values);

    /// Null unless the run is split. `field` and `read` then gather a whole field on every rank.
    Communicator* ranks() const;
    /// Each rank's rows of a field, which in an ensemble are members; empty if every rank has all
    /// of them.
    std::vector<IndexRange> slabs_of(const std::string& field) const;
    /// Each rank's rows of the grid that has most of the work. A run that is not split has one.
    std::vector<IndexRange> main_slabs() const;
    /// As `field` and `read`, but only this rank's rows.
    Array slab(const std::string& field);
    HostArray read_slab(const std::string& field);
    /// Each rank gives its own rows of a field that has slabs.
    void write_slab(const std::string& field, HostArray values);

    /// Runs `action`, in which this is an ensemble of the rank's own members and no call is
    /// collective. A rank that has none skips it. If it throws on one rank, it does on all.
    void on_own_members(const std::function<void()>& action);
    /// Until `hand_out`, no rank has any members, so there are no results.
    bool awaits_hand_out() const;
    /// Each rank takes batches of members until none is left. `take` adds to a count that the ranks
    /// share, and returns what it was. `run` must take the same number of steps in every batch.
    void hand_out(const std::function<int64_t(int64_t count)>& take,
                  const std::function<void(SketchRun& batch, IndexRange members)>& run);
    /// Deals the members anew if the ranks' steps have long taken unequal times. Returns true if it
    /// did, and the new run then has yet to be told what to `expect`.
    bool balance_members();
    /// The members that this rank took from `hand_out`, or else has now.
    std::vector<int64_t> members_run() const;

    /// The present state, unless `require_stable` throws.
    Checkpoint checkpoint();
    /// The same with the fields as `parts`, to be saved before the state changes.
    Checkpoint checkpoint_in_parts();
    Checkpoint checkpoint_without_fields() const;

    /// It refuses an ensemble, for which the next gives a value for each member.
    double metric(const std::string& name);
    std::vector<double> member_metrics(const std::string& name);
    /// The time that a later step will have, if the step is fixed and stays as it is.
    double time_at(int64_t step, int64_t member) const;
    /// The cells of all the fields that hold a NaN or an infinity.
    int64_t count_non_finite();
    /// Throws a RunError that names the field if any value is NaN or infinite.
    void require_finite();
    /// Throws a RunError if the state breaks a `[[require]]` that names a metric.
    void require_within_limits();
    /// Calls `require_finite` and `require_within_limits`.
    void require_stable();

    /// The plan that the run carries out. It is valid until a param or the sketch changes.
    const StepPlan& plan() const;
    /// The `[[step]]` passes, in order.
    std::vector<PassReport> passes();
    /// Things to tell the user about the sketch and what it was given.
    std::vector<std::string> notes() const;
    /// The shaders compiled so far.
    std::vector<GeneratedShader> shaders() const;
    /// The settings that `runnel tune` saved for this sketch, if they are in use.
    const std::optional<Variant>& tuned() const;
    /// The kernel settings that might be faster than the present ones.
    std::vector<Knob> knobs() const;

private:
    struct Runner;

    explicit SketchRun(std::unique_ptr<Runner> runner);
    SketchRun continued(Sketch next, const std::function<void(RunOptions&)>& change);
    /// Refuses a scratch field, whose memory need not hold its values.
    Field& visible_field(const std::string& name) const;
    void require_shape(const std::string& field, const Shape& shape) const;
    /// The params that were chosen, with these on top.
    ParamValues chosen_with(const std::map<std::string, std::string>& texts) const;
    /// The first field whose shape these chosen params would change; null if there is none.
    const FieldSpec* reshaped_by(const ParamValues& chosen) const;
    /// Goes on from the same state with these params, which must keep every field's shape.
    void go_on_with(ParamValues chosen);

    /// Each member's entry in a checkpoint.
    std::vector<std::tuple<double, int64_t, double>> timelines();

    // These are for a dealt ensemble.
    void start_dealt(Device& device, const Sketch& sketch, RunOptions options);
    /// As `on_own_members`, but a rank that has none runs the action on its stand-in.
    void on_each_rank(const std::function<void()>& action);
    void share_timelines();
    void step_dealt(int64_t steps);
    void go_on_dealt(const ParamValues& chosen);
    void restart_dealt(const RunOptions& options);
    HostArray read_own_members(const std::string& field);
    HostArray gather_members(const std::string& field);
    /// Goes on with another deal from this state, whose fields are `parts`.
    void go_on_from(Checkpoint whole, std::vector<IndexRange> slabs);

    std::unique_ptr<Runner> runner_;
    /// Null unless the members of an ensemble are dealt between ranks.
    std::unique_ptr<MemberDeal> deal_;
    /// Worked out once, since a program may set a param at every step.
    std::optional<std::set<std::string>> start_only_params_;
};

}  // namespace runnel
