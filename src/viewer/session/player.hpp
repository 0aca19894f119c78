#pragma once

#include "command_line/launch.hpp"
#include "runnel/sketch/run/sketch_run.hpp"
#include "viewer/session/viewer_context.hpp"

namespace runnel::viewer {

/// Runs one sketch for the window. A call that throws leaves the last good simulation in place.
class Player {
public:
    Player(ViewerContext& context, Launch launch, const Sketch& sketch);

    SketchRun& simulation() { return simulation_; }
    const Sketch& sketch() const { return simulation_.sketch(); }
    const Launch& launch() const { return launch_; }
    /// The step at which the run began: above 0 if it was resumed from a checkpoint.
    int64_t first_step() const { return first_step_; }
    /// True if the run was painted on or changed since its start, so `launch` would not replay it.
    bool diverged() const { return diverged_; }
    /// Counters for spotting changes. `version` grows when any value may have changed, and `starts`
    /// when the simulation restarts or is rebuilt.
    int64_t version() const { return version_; }
    int64_t starts() const { return starts_; }

    /// Takes one frame's steps, if it is playing. An error pauses it.
    void advance();
    void step_once();
    void reset();
    /// `name` may be a vector, or one of its components.
    void set_param(const std::string& name, const std::string& text);
    void set_backend(Backend backend);
    void set_debug(bool debug);
    /// Continues with an edited sketch, which was loaded from `source`.
    void reload(Sketch edited, const std::string& source);
    void paint(const Stroke& stroke);
    /// These two are described in shadertoy_controls.hpp.
    void point_at_shadertoy(const std::optional<std::array<double, 3>>& at);
    void press_shadertoy_key(int code, bool down);
    /// Starts again with the file in `field`, and in any other field whose columns it has.
    void load_data(const std::string& file, const std::string& field);
    /// For a simulation that runs elsewhere: starts again with another sketch, and sets a field.
    void replace(const Sketch& sketch) { restart(launch_, sketch); }
    void write(const std::string& field, HostArray values);

    bool playing = true;
    int steps_per_frame = 1;
    /// Takes as many steps as keep the window smooth, in place of `steps_per_frame`.
    bool fills_frames = false;
    /// If set, the player pauses once at this step.
    std::optional<int64_t> pause_at;

private:
    void restart(Launch launch, const Sketch& sketch);
    /// True if a kernel's error has made the state wrong, so that the run must restart.
    bool has_faulted();
    void note_rebuild();
    void step(int64_t steps);
    void fill_frame(int64_t max_steps);

    ViewerContext& context_;
    Launch launch_;
    SketchRun simulation_;
    double steps_that_fit_ = 1;
    bool diverged_ = false;
    bool shadertoy_was_pressed_ = false;
    int64_t first_step_ = 0;
    int64_t version_ = 0;
    int64_t starts_ = 0;
};

}  // namespace runnel::viewer
