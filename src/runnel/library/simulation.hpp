#pragma once

#include <map>
#include <optional>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/core/host_array.hpp"
#include "runnel/sketch/model/debug_log.hpp"

namespace runnel {

class CheckpointFiles;
class SketchRun;

struct SimulationOptions {
    Backend backend = Backend::automatic;
    /// The seed of the random numbers. The default is 0, or the checkpoint's seed.
    std::optional<uint64_t> seed;
    /// Param values by name, as typed after `--set NAME=`.
    std::map<std::string, std::string> params;
    /// Starting values by field. Their shapes set the params that the fields' shapes name.
    std::map<std::string, HostArray> inputs;
    /// A checkpoint to resume. `params` and `inputs` apply on top of it.
    std::optional<std::filesystem::path> resume;
    /// Turns on `printf`, `assert`, bounds checks and the trap for NaN. A step in which a check
    /// fails throws a CheckFailure, and is undone.
    std::shared_ptr<DebugLog> debug;
    /// Under a launcher such as `mpirun`, splits the simulation between the ranks. All must then
    /// make the same calls with the same arguments, and get the same results.
    bool split = false;
};

// Under a launcher, the first of these calls starts MPI, so all ranks must make one.

/// This process's index among the ranks, and their number: 0 and 1 without a launcher.
int this_rank();
int rank_count();
/// Narrows the choice to one device, so that the ranks of a host spread over its GPUs. All ranks
/// must call it.
DeviceOptions device_options_for_rank(DeviceOptions options = {});

/// A running sketch. Every call that returns a result to the host first waits for the queued steps,
/// and throws if they failed.
class Simulation {
public:
    /// `sketch` is a built-in's name, a folder, a .toml file or a Shadertoy shader. The device must
    /// outlive the simulation.
    Simulation(Device& device, const std::string& sketch, SimulationOptions options = {});
    Simulation(Simulation&&) noexcept;
    Simulation& operator=(Simulation&&) noexcept;
    ~Simulation();

    /// Queues steps. Results do not depend on how a run is cut into calls.
    void step(int64_t steps = 1);
    /// Waits for the queued steps. Throws a RunError if a field is NaN or infinite, or outside the
    /// sketch's limits.
    void finish();
    /// Steps taken so far.
    int64_t step_index() const;

    /// A param's value. A bool is 0 or 1, and a choice is its index. A vector is read by
    /// component, as in "wind.x".
    double param(const std::string& name) const;
    /// Changes a param and keeps the state. It refuses a value that would change a field's shape,
    /// or that only `[[init]]` reads. After an error, nothing has changed.
    void set_param(const std::string& name, std::string_view text);
    /// Starts again from `[[init]]`, without the inputs, and with these params changed.
    void restart(const std::map<std::string, std::string>& params = {});

    /// A field on the device, in NumPy order, with a last axis for the components of a vector. The
    /// array is valid until the next step or change.
    Array field(const std::string& name);
    HostArray read(const std::string& field);
    /// Converts the values to the field's type, and throws if that cannot hold one of them.
    void write(const std::string& field, HostArray values);
    /// The same, without passing through the host. The field gets a copy.
    void write(const std::string& field, const Array& values);
    double metric(const std::string& name);

    /// Draws the sketch's `[view]` as uint32 pixels, height by width, with red in the lowest byte.
    Array draw(int width, int height);
    /// An existing file is moved aside, with a note, unless this run resumed from it or saved it.
    void save_checkpoint(const std::filesystem::path& path);
    /// Remarks for the user about the sketch and its inputs.
    std::vector<std::string> notes() const;

private:
    Device* device_;
    std::unique_ptr<SketchRun> run_;
    std::unique_ptr<CheckpointFiles> checkpoints_;
    std::vector<std::string> saving_notes_;
};

}  // namespace runnel
