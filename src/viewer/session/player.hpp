#pragma once

#include "command_line/launch.hpp"
#include "runnel/sketch/run/sketch_run.hpp"
#include "viewer/session/history.hpp"
#include "viewer/session/real_time.hpp"
#include "viewer/session/sketch_controls.hpp"
#include "viewer/session/viewer_context.hpp"

namespace runnel::viewer {

/// Runs one sketch for the window. A call that throws leaves the last good simulation in place. A
/// change that needs new kernels goes to the context's compiler, and takes effect once they are
/// ready.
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
    /// The steps that the device has been given, replays included.
    int64_t steps_taken() const { return steps_taken_; }

    /// Starts again. If there is room, the run is kept for `undo_reset`, as it is when params or
    /// data start it again.
    void reset();
    bool can_undo_reset() const;
    void undo_reset();
    /// `name` may be a vector, or one of its components.
    void set_param(const std::string& name, const std::string& text);
    /// Sets all of them or none. It starts again if it is told to, or if only the start reads one
    /// that changes.
    void set_params(const std::map<std::string, std::string>& texts, bool restarts);
    void set_backend(Backend backend);
    void set_debug(bool debug);
    /// The launch that would continue with an edited sketch, which was loaded from `source`.
    Launch launch_for(const Sketch& edited, const std::string& source) const;
    /// Continues with that sketch at once.
    void reload(Sketch edited, const std::string& source);
    /// Any other change to the fields or params. Rewinding must know of each.
    void change(const std::function<void(SketchRun&)>& action);
    void paint(const Stroke& stroke);
    /// These are described in shadertoy_controls.hpp and sketch_controls.hpp.
    void point_at_shadertoy(const std::optional<std::array<double, 3>>& at);
    void point(const Pointer& pointer);
    void press_key(int code, bool down);
    /// Starts again with the file in `field`, and in any other field whose columns it has.
    void load_data(const std::string& file, const std::string& field,
                   const std::string& notice = {});
    /// For a simulation that runs elsewhere: starts again with another sketch, and sets a field.
    void replace(const Sketch& sketch) { restart(launch_, sketch); }
    void write(const std::string& field, HostArray values);

    // These move the run in time, and are in player_time.cpp.

    /// Takes one frame's steps, if it is playing or seeking. An error pauses it.
    void advance();
    /// Call this in place of `advance` in a frame that takes no steps.
    void rest();
    /// Pauses a run that is playing or seeking, and otherwise plays.
    void toggle_playing();
    void step_once();
    /// Turns `fills_frames` on, in place of real time, or off.
    void toggle_max();
    /// Pauses, and goes to that step, or as near as the snapshots allow. The steps from a snapshot
    /// on may take several frames.
    void seek(int64_t step);
    /// The step that a seek is on its way to.
    std::optional<int64_t> seeking() const { return seeking_; }
    bool is_moving() const { return playing || seeking_; }
    /// The first and last steps that `seek` can go back to.
    std::array<int64_t, 2> span() const;
    const History& history() const { return history_; }
    /// Frees the snapshots.
    void forget_history();
    /// Pauses, and shows the next step after so many turns of its passes. With more than it has,
    /// the step is taken. With 0, this goes back to its start, as any change to the run does.
    void show_turns(int64_t turns);
    /// The same, up to the last turn of a pass of the plan.
    void show_turns_through(size_t pass);
    /// The passes whose turns are shown.
    const std::vector<size_t>& turns() const { return turns_; }

    bool playing = true;
    int steps_per_frame = 1;
    /// Takes as many steps as keep the window smooth, in place of `steps_per_frame`.
    bool fills_frames = false;
    /// In place of both, a sketch's own time follows the wall clock, times `speed`.
    bool real_time = false;
    double speed = 1;
    /// If set, the player pauses once at this step.
    std::optional<int64_t> pause_at;

private:
    /// The run as it was before it started again: its first and last snapshots, and its launch.
    struct Undo {
        History history;
        Launch launch;
        /// By `now()`.
        double made = 0;
    };

    /// Runs `apply` once the kernels of this launch, with `edit` made to it, are compiled.
    void after_compiling(const std::string& subject, const std::function<void(Launch&)>& edit,
                         const std::function<void()>& apply);
    void restart(Launch launch, const Sketch& sketch);
    /// True if a kernel's error has made the state wrong, so that the run must restart.
    bool has_faulted();
    /// Nothing if the run is too large to keep, or not worth keeping.
    std::optional<Undo> make_undo();
    void restart_undoably(Launch launch);
    void note_start();
    void note_rebuild();
    void note_change();
    void set_controls(const SketchControls::Settings& settings);
    void request_params(const std::map<std::string, std::string>& texts, bool restarts);
    /// `undo` is kept if the run starts again.
    void apply_params(const std::map<std::string, std::string>& texts, std::optional<Undo> undo,
                      bool restarts);

    void restore(const History::Entry& entry);
    void keep_history();
    void step(int64_t steps);
    void fill_frame(int64_t max_steps);
    void step_in_real_time(int64_t max_steps);
    void go_on_seeking();

    ViewerContext& context_;
    Launch launch_;
    SketchRun simulation_;
    double steps_that_fit_ = 1;
    bool diverged_ = false;
    bool shadertoy_was_pressed_ = false;
    SketchControls controls_;
    int64_t first_step_ = 0;
    int64_t version_ = 0;
    int64_t starts_ = 0;
    int64_t steps_taken_ = 0;

    History history_{context_.device};
    std::optional<Undo> undo_;
    RealTime wall_clock_;
    /// As `SketchRun::is_stateless`. Such a run needs no snapshots.
    bool is_stateless_ = false;
    /// The state was changed or rewound since the last step, so the next leaves the history's path.
    bool branches_ = false;
    /// The state is one that the history has, or leads to.
    bool is_rewound_ = false;
    /// The last `version` that a seek reached by replaying, from which the next may go on.
    int64_t replayed_version_ = -1;
    bool needs_redraw_ = false;
    double next_snapshot_time_ = 0;
    int64_t furthest_step_ = 0;
    std::optional<int64_t> seeking_;
    std::vector<size_t> turns_;
};

}  // namespace runnel::viewer
