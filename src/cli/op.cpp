#include <algorithm>
#include <sstream>

#include "cli/console.hpp"
#include "cli/output_claims.hpp"
#include "cli/results.hpp"
#include "cli/sketch_start.hpp"
#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/io/sparse_file.hpp"
#include "runnel/library/op_catalog.hpp"
#include "runnel/ops/linalg/sparse.hpp"
#include "runnel/ops/primitives/selection.hpp"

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
    const size_t equals = text.find('=');
    if (op.outputs.size() > 1 && equals != std::string::npos && equals < text.find('/')) {
        throw_input_error("{} has no result '{}'; it has {}", op.name, text.substr(0, equals),
                          fmt::join(op.outputs, ", "));
    }
    return {0, text};
}

std::vector<Destination> checked_destinations(const Op& op, const OpRequest& request) {
    std::vector<Destination> destinations;
    std::vector<std::filesystem::path> paths;
    for (const std::string& text : request.outputs) {
        auto& [result, file] = destinations.emplace_back(parse_destination(op, text));
        file = with_array_name(file, op.outputs[result]);
        check_output(paths.emplace_back(file));
    }
    require_distinct(paths);
    return destinations;
}

/// Loads the input files, and sets the options that they imply.
class Inputs {
public:
    Inputs(Device& device, const Op& op, const OpRequest& request) : options(request.options) {
        for (size_t index = 0; index < request.inputs.size(); ++index) {
            const OpInput& input = op.inputs.at(index);
            if (input.kind == OpInput::Kind::sparse) {
                const SparseMatrix matrix =
                    upload(device, load_sparse(request.inputs[index], request.dtype));
                arrays.insert(arrays.end(), {matrix.offsets, matrix.columns, matrix.values});
                options.emplace("columns", static_cast<double>(matrix.column_count));
                continue;
            }
            std::optional<DType> dtype = request.dtype ? request.dtype : input.dtype;
            if (input.kind == OpInput::Kind::indices) dtype = DType::int32;
            LoadedArray loaded =
                load_array(request.inputs[index], {.dtype = dtype,
                                                   .preferred_columns = input.columns,
                                                   .grey = input.kind == OpInput::Kind::grey});
            for (const std::string& text : loaded.notes) note(text);
            has_16_bit_picture |= loaded.is_16_bit_picture;
            adapt(op, input, loaded);
            arrays.push_back(upload(device, loaded.array));
        }
    }

    std::vector<Array> arrays;
    OptionValues options;
    bool has_16_bit_picture = false;

private:
    bool takes_vector(OpInput::Kind kind) const {
        using enum OpInput::Kind;
        if (kind == kernel) return arrays.front().shape().size() != 2;
        return kind == vector || kind == complex || kind == indices;
    }

    bool has_given(const OptionSpec* option) const {
        return option != nullptr && options.contains(option->name);
    }

    void adapt(const Op& op, const OpInput& input, LoadedArray& loaded) {
        HostArray& array = loaded.array;
        const OptionSpec* axes = op.option_of_type(OptionType::axes);
        if (takes_vector(input.kind) && loaded.content == Content::table &&
            !has_given(op.option_of_type(OptionType::axis)) && !has_given(axes) &&
            std::ranges::count(array.shape(), 1) > 0) {
            array.reshape({array.size()});
        }
        const bool has_colors = loaded.content == Content::picture && array.shape().size() == 3;
        if (has_colors && axes != nullptr &&
            options.emplace(axes->name, std::vector{0.0, 1.0}).second) {
            note(format_text("the picture's colours are kept apart, as with --{} 0,1", axes->name));
        }
    }
};

void tabulate(const Op& op, const OpRequest& request, const std::vector<Destination>& destinations,
              const SharedOptions& shared) {
    const bool has_sequences = op.inputs[0].kind == OpInput::Kind::sequences;
    std::vector<std::string> files;
    for (const Destination& destination : destinations) {
        // Alignment hits need their names, so this refuses any format that is not a table.
        if (has_sequences) table_separator(destination.file);
        files.push_back(destination.file);
    }
    if (files.empty() && shared.json)
        throw_input_error("the result is a table; --out FILE saves it");
    Device device({.choice = shared.device});
    const Stopwatch stopwatch;
    const OpTable table = tabulate_op(device, op, request.inputs, request.dtype, request.options,
                                      shared.backend_or_auto());
    const double seconds = stopwatch.seconds();
    for (const std::string& text : table.notes) note(text);
    if (!files.empty()) return report_table(device, op, seconds, table.records, files, shared);
    note_if_software(device.engine().capabilities());
    std::ostringstream text;
    write_records(text, table.records, has_sequences ? '\t' : ',');
    print(text.view());
}

}  // namespace

void op_command(const OpRequest& request, const SharedOptions& shared) {
    const auto log = request.debug ? std::make_shared<DebugLog>() : nullptr;
    PrintedLines printed(log);
    const Op op = log ? load_op_folder(request.name, log) : load_op(request.name);
    const std::vector<Destination> destinations = checked_destinations(op, request);
    if (op.tabulate != nullptr) return tabulate(op, request, destinations, shared);
    Device device({.choice = shared.device});
    const Inputs inputs(device, op, request);
    device.finish();

    const Stopwatch stopwatch;
    const OpResult done =
        run_op(device, op, inputs.arrays, inputs.options, shared.backend_or_auto());
    device.finish();
    const double seconds = stopwatch.seconds();
    printed.flush();
    for (const std::string& text : done.notes) note(text);

    std::vector<Result> results;
    for (const Array& array : done.arrays) {
        const bool padded = done.count && !array.shape().empty();
        results.push_back({op.outputs.at(results.size()),
                           padded ? trimmed(device, array, *done.count) : array,
                           {},
                           inputs.has_16_bit_picture});
    }
    for (const auto& [index, file] : destinations) {
        if (index >= results.size())
            throw_input_error("{}: these inputs give no '{}'", op.name, op.outputs[index]);
        results[index].files.push_back(file);
    }
    if (destinations.empty() && !results[0].array.shape().empty()) {
        throw_input_error("the result is {}; --out FILE saves it",
                          describe(results[0].array.shape()));
    }
    report_results(device, op.name, done.form, seconds, results, shared);
}

}  // namespace runnel::cli
