#pragma once

#include "runnel/sketch/load/sketch_files.hpp"
#include "viewer/canvas/saving.hpp"
#include "viewer/inspector/inspector.hpp"
#include "viewer/panels/panels.hpp"
#include "viewer/panels/preset_picker.hpp"
#include "viewer/panels/race.hpp"

namespace runnel::viewer {

/// An open sketch, with everything that the window keeps about it.
class OpenSketch {
public:
    /// `sketch` is what `source` has loaded.
    OpenSketch(ViewerContext& context, Launch launch, SketchFiles source, const Sketch& sketch)
        : files(std::move(source)),
          player(context, std::move(launch), sketch),
          canvas(context, player),
          context_(context) {}

    /// Takes a frame's steps unless it is `held`, and records them.
    void advance(bool held);
    /// Continues with the edited files once they are compiled, and then calls `reloaded`. If they
    /// are broken, nothing changes.
    void reload(const std::function<void()>& reloaded);
    /// Takes the files of a copy of the sketch, which `reload` then goes on with.
    void use_files_of(const std::string& copy);
    /// A reload was asked for, and then dropped from the compiler.
    bool misses_reload() const;
    /// Call this when another sketch takes its place. Returns false if it is too large to keep.
    bool set_aside();
    /// Copies the sketch into a new folder in the current one, and continues from the copy.
    void switch_to_copy();
    /// Draws the side panel. Returns true if the user asks for the editor.
    bool draw_controls(bool editing, PresetPicker& presets);
    bool recording() const { return recorder_.recording(); }
    void draw_timing(Box box, Ceilings& ceilings);
    /// The inspector is made when it is first wanted.
    Inspector& inspector() {
        return inspector_ ? *inspector_ : inspector_.emplace(context_, player);
    }
    void draw_race(const Box& box, Worker& worker);

    SketchFiles files;
    Player player;
    Canvas canvas;
    Monitor monitor;
    Race race;

private:
    void go_on_with(const Sketch& edited, const std::string& source);
    void draw_saving();

    ViewerContext& context_;
    Recorder recorder_{context_};
    std::optional<Inspector> inspector_;
    size_t plotted_metric_ = SIZE_MAX;
    /// An error paused the sketch, so it plays again once an edit fixes it.
    bool interrupted_ = false;
    bool awaits_reload_ = false;
    /// The name that loads `files`. The player's differs until a copy has compiled.
    std::string source_ = player.launch().sketch;
};

}  // namespace runnel::viewer
