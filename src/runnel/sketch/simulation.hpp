#pragma once

#include <memory>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/sketch/params.hpp"
#include "runnel/sketch/stroke.hpp"
#include "runnel/sketch/tuning.hpp"

namespace runnel {

struct SimulationOptions {
    Backend backend = Backend::automatic;
    uint64_t seed = 0;
    /// By name, as typed after `--set NAME=`.
    std::map<std::string, std::string> params;
    /// Starting values by field. Their shapes set the params that the fields' shapes name.
    std::map<std::string, LoadedArray> inputs;
    SketchTuning tuning;
};

/// Reads `source` (see `load_array`) in the type and columns that the field wants.
LoadedArray load_field(const Sketch& sketch, const std::string& field, const std::string& source);

struct PassReport {
    std::string name;
    /// `fragment` or `compute`: the kind of shader that runs.
    Backend backend = Backend::compute;
    /// "cells", "fused" or "tiled".
    std::string form;
    /// The most runs that one trip to memory makes.
    int steps_per_pass = 1;
    /// Device time of the runs that have finished.
    double seconds = 0;
    /// The cells, or else pairs, that it works on in one step.
    double cells = 0;
    double pairs = 0;
    /// What one step would move if each run read and wrote its fields once.
    double bytes = 0;
};

/// A running sketch. Whatever reads results first waits for the steps before it, runs the
/// `[[measure]]` passes, and throws if a pass read beyond its radius or had a loop cut short.
class Simulation {
public:
    /// Compiles every pass and metric, and runs `[[init]]`. The device must outlive it.
    Simulation(Device& device, Sketch sketch, SimulationOptions options = {});
    Simulation(Simulation&&) noexcept;
    Simulation& operator=(Simulation&&) noexcept;
    ~Simulation();

    const Sketch& sketch() const;
    const ParamValues& params() const;
    /// Steps taken so far.
    int64_t step_index() const;

    /// Compiles the kernels that `step(steps)` would, so that timing it measures stepping alone.
    void prepare(int64_t steps);
    /// Queues steps. Results do not depend on how a run is cut into calls.
    void step(int64_t steps);
    /// Waits for the queued steps, and throws if they went wrong.
    void finish();

    /// Takes text as `SimulationOptions::params` does. A param that shapes a field restarts the
    /// simulation from `[[init]]`, without the inputs. After an error, nothing has changed.
    void set_param(const std::string& name, std::string_view text);
    /// Goes on from the same state. Both copies of the fields must fit on the device meanwhile.
    /// After an error, nothing has changed.
    void set_backend(Backend backend);
    /// Runs the sketch's brush, which is compiled when first used.
    void paint(const Stroke& stroke);

    /// In NumPy order, with a last axis for the components of a vector.
    Shape shape_of(const std::string& field) const;
    /// The field in place, in a buffer or packed. It does not wait, and is valid until the next
    /// step or change.
    Array field(const std::string& name);
    HostArray read(const std::string& field);
    /// Converts the values to the field's type.
    void write(const std::string& field, HostArray values);

    double metric(const std::string& name);
    /// Throws a RunError that names the field if any value is NaN or infinite.
    void require_finite();

    /// The `[[step]]` passes, in order.
    std::vector<PassReport> passes();

private:
    struct Runner;
    std::unique_ptr<Runner> runner_;
};

}  // namespace runnel
