#pragma once

#include "command_line/launch.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::viewer {

/// Starts the sketch as the launch says, with its kernels compiled. `log` is used if the launch
/// debugs, and `notes` gains what the user should be told.
SketchRun start_simulation(Device& device, const Launch& launch, const Sketch& sketch,
                           const std::shared_ptr<DebugLog>& log, std::vector<std::string>& notes);

/// Checks the view and compiles the kernels, so that an error comes now and not in every frame.
void prepare_to_play(Device& device, SketchRun& simulation);

/// Adds the file as the input of `field`, and of any other field whose columns it has.
void add_input(Launch& launch, const Sketch& sketch, const std::string& file,
               const std::string& field);

}  // namespace runnel::viewer
