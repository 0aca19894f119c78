#pragma once

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "runnel/sketch/model/sketch.hpp"

// What the commands do when a launcher has started them on several ranks.

namespace runnel::cli {

/// Collective. Refuses a command that cannot use several ranks, and says whether this rank runs it.
bool takes_part(Communicator& ranks, const std::string& command);

/// Collective. Refuses ranks whose sketches, inputs or checkpoints differ.
void require_same_work(Communicator& ranks, const RunRequest& request, const Sketch& sketch);

/// Collective. Each rank's value, in order. With null `ranks`, the list has this one alone.
Json gather_json(Communicator* ranks, const Json& own);

}  // namespace runnel::cli
