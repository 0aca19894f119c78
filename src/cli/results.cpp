#include "cli/results.hpp"

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/format.hpp"
#include "runnel/io/array_file.hpp"

namespace runnel::cli {
namespace {

/// As text, and as JSON.
std::pair<std::string, Json> scalar_of(const HostArray& scalar) {
    return visit_dtype(scalar.dtype(),
                       [&]<typename Element>(Element) -> std::pair<std::string, Json> {
                           const Element value = scalar.values<Element>()[0];
                           if constexpr (std::is_arithmetic_v<Element>) {
                               return {format_text("{}", value), value};
                           } else {
                               return {format_text("{}{:+}j", value.real(), value.imag()),
                                       {value.real(), value.imag()}};
                           }
                       });
}

}  // namespace

void report_results(Device& device, const std::string& op, const std::string& form, double seconds,
                    const std::vector<Result>& results, const SharedOptions& shared) {
    const std::string label = device_label(device.capabilities());
    std::string summary = format_text("{} ({}) in {:.3f} s on {}\n", op, form, seconds, label);
    Json report{
        {"op", op},     {"device", label},    {"backend", name_of(shared.backend_or_auto())},
        {"form", form}, {"seconds", seconds}, {"outputs", Json::array()}};
    std::vector<PendingFile> files;
    for (const auto& [name, array, paths] : results) {
        for (const std::string& file : paths) {
            files.push_back(stage_array(file, download(device, array)));
            summary +=
                format_text("{}: {} {}\n", file, describe(array.shape()), name_of(array.dtype()));
            report["outputs"].push_back({{"name", name},
                                         {"file", file},
                                         {"shape", array.shape()},
                                         {"dtype", name_of(array.dtype())}});
        }
        if (!array.shape().empty()) continue;
        const auto [text, value] = scalar_of(download(device, array));
        summary += format_text("{} = {}\n", name, text);
        report[name] = value;
    }
    commit_all(files);
    note_if_software(device.capabilities());
    shared.json ? print_json(report) : print(summary);
}

}  // namespace runnel::cli
