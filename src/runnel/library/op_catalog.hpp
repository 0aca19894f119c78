#pragma once

#include "runnel/registry/registry.hpp"
#include "runnel/sketch/model/debug_log.hpp"

namespace runnel {

/// The registered ops, and then the sketches of assets/ops.
const std::vector<Op>& builtin_ops();
/// Whether the name is meant for a user's op: it is no built-in's, and is or looks like a path.
bool names_op_folder(const std::string& name);
/// The op in a sketch's folder, or in its manifest. With a log, its calls are debugged.
Op load_op_folder(const std::filesystem::path& path, std::shared_ptr<DebugLog> debug = {});
/// A built-in op, or a user's. Refuses an unknown name, suggesting a known one.
Op load_op(const std::string& name);

}  // namespace runnel
