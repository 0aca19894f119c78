#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/io/array_file.hpp"

namespace runnel::cli {
namespace {

struct Destination {
    /// A position in `Op::outputs`.
    size_t result;
    std::string file;
};

Destination parse_destination(const Op& op, const std::string& text) {
    for (size_t index = 0; index < op.outputs.size(); ++index) {
        const std::string prefix = op.outputs[index] + "=";
        if (text.starts_with(prefix)) return {index, text.substr(prefix.size())};
    }
    if (op.outputs.size() > 1) {
        refuse("{} has several results ({}); write -o RESULT=FILE, not '{}'", op.name,
               fmt::join(op.outputs, ", "), text);
    }
    return {0, text};
}

std::vector<Destination> checked_destinations(const Op& op, const OpRequest& request) {
    std::vector<Destination> destinations;
    std::vector<std::filesystem::path> paths;
    for (const std::string& text : request.outputs) {
        destinations.push_back(parse_destination(op, text));
        check_output(paths.emplace_back(destinations.back().file));
    }
    require_distinct(paths);
    return destinations;
}

std::vector<Array> upload_inputs(Device& device, const OpRequest& request) {
    std::vector<Array> arrays;
    for (const std::string& source : request.inputs) {
        const LoadedArray loaded = load_array(source, {.dtype = request.dtype});
        for (const std::string& text : loaded.notes) note(text);
        arrays.push_back(upload(device, loaded.array));
    }
    return arrays;
}

}  // namespace

void op_command(const OpRequest& request, const SharedOptions& shared) {
    const Op& op = find_op(request.name);
    const std::vector<Destination> destinations = checked_destinations(op, request);
    Device device({.choice = shared.device});
    const std::vector<Array> inputs = upload_inputs(device, request);
    device.finish();

    const Stopwatch stopwatch;
    const OpResult result = run_op(device, op, inputs, request.options, shared.backend_or_auto());
    device.finish();
    const double seconds = stopwatch.seconds();

    const std::string label = device_label(device.capabilities());
    std::string summary =
        format_text("{} ({}) in {:.3f} s on {}\n", op.name, result.form, seconds, label);
    Json outputs = Json::array();
    std::vector<PendingFile> files;
    for (const auto& [index, file] : destinations) {
        const Array& array = result.arrays.at(index);
        files.push_back(stage_array(file, download(device, array)));
        summary +=
            format_text("{}: {} {}\n", file, describe(array.shape()), name_of(array.dtype()));
        outputs.push_back({{"name", op.outputs[index]},
                           {"file", file},
                           {"shape", array.shape()},
                           {"dtype", name_of(array.dtype())}});
    }
    commit_all(files);

    note_if_software(device.capabilities());
    if (!shared.json) return print(summary);
    print_json({{"op", op.name},
                {"device", label},
                {"backend", name_of(shared.backend_or_auto())},
                {"form", result.form},
                {"seconds", seconds},
                {"outputs", outputs}});
}

}  // namespace runnel::cli
