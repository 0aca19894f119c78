#pragma once

#include "runnel/registry/op_result.hpp"

namespace runnel {

struct Op;

/// Runs any op or solver that `runnel list` shows, or else the one in the folder `name`. Options
/// are named as on the command line.
OpResult run_op(Device& device, std::string_view name, const std::vector<Array>& inputs,
                const OptionValues& options = {}, Backend backend = Backend::automatic);

/// A sketch that has an `[op]` table. Its files are read once, where `run_op` reads them each time.
class LoadedOp {
public:
    /// `path` is the sketch's folder, or its manifest.
    explicit LoadedOp(const std::filesystem::path& path);

    OpResult operator()(Device& device, const std::vector<Array>& inputs,
                        const OptionValues& options = {},
                        Backend backend = Backend::automatic) const;

private:
    std::shared_ptr<const Op> op_;
};

}  // namespace runnel
