#include "runnel/library/op_catalog.hpp"

#include "runnel/core/named.hpp"
#include "runnel/library/named_ops.hpp"
#include "runnel/sketch/load/op_sketches.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/run/sketch_op.hpp"

namespace runnel {
namespace {

/// An op may outlive a device, or serve several, so each device keeps the runs.
Op op_on_any_device(std::shared_ptr<const Sketch> sketch, std::shared_ptr<DebugLog> debug = {}) {
    Op op = declare_op(*sketch);
    op.run_sketch = [sketch = std::move(sketch), debug = std::move(debug)](
                        Device& device, const auto& inputs, const auto& options, Backend backend) {
        std::shared_ptr<void>& runs = device.engine().kept_runs();
        if (!runs) runs = std::make_shared<SketchOpRuns>();
        return static_cast<SketchOpRuns*>(runs.get())
            ->call(device, *sketch, inputs, options, backend, {debug});
    };
    return op;
}

}  // namespace

const std::vector<Op>& builtin_ops() {
    static const std::vector<Op> ops = [] {
        std::vector<Op> all = registered_ops();
        for (const std::string& name : builtin_op_sketch_names())
            all.push_back(op_on_any_device(builtin_op_sketch(name)));
        return all;
    }();
    return ops;
}

bool names_op_folder(const std::string& name) {
    std::error_code ignored;
    return find_named(builtin_ops(), name) == nullptr &&
           (name.find('/') != std::string::npos || name.ends_with(".toml") ||
            std::filesystem::is_directory(name, ignored));
}

Op load_op_folder(const std::filesystem::path& path, std::shared_ptr<DebugLog> debug) {
    std::error_code ignored;
    const std::filesystem::path manifest =
        is_directory(path, ignored) ? path / manifest_name : path;
    if (!exists(manifest, ignored)) throw_input_error("cannot find {}", manifest.string());
    auto sketch = std::make_shared<const Sketch>(load_sketch(manifest));
    if (!sketch->op) {
        throw_input_error(
            "{} is not an op: it has no [op] table, which names its inputs and results",
            manifest.string());
    }
    return op_on_any_device(std::move(sketch), std::move(debug));
}

Op load_op(const std::string& name) {
    return names_op_folder(name) ? load_op_folder(name) : require_named(builtin_ops(), name, "op");
}

OpResult run_op(Device& device, std::string_view name, const std::vector<Array>& inputs,
                const OptionValues& options, Backend backend) {
    // Copying a declaration would take as long as a small op.
    if (const Op* builtin = find_named(builtin_ops(), name))
        return run_op(device, *builtin, inputs, options, backend);
    return run_op(device, load_op(std::string(name)), inputs, options, backend);
}

LoadedOp::LoadedOp(const std::filesystem::path& path)
    : op_(std::make_shared<const Op>(load_op_folder(path))) {}

OpResult LoadedOp::operator()(Device& device, const std::vector<Array>& inputs,
                              const OptionValues& options, Backend backend) const {
    return run_op(device, *op_, inputs, options, backend);
}

}  // namespace runnel
