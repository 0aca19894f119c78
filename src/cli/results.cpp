#include "cli/results.hpp"

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/format.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/io/array_outputs.hpp"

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

class Report {
public:
    Report(Device& device, const std::string& op, const std::string& form, double seconds,
           const SharedOptions& shared)
        : device_(device), as_json_(shared.json) {
        const std::string label = device.name();
        summary_ = format_text("{} ({}) in {:.3f} s on {}\n", op, form, seconds, label);
        json_ = {
            {"op", op},     {"device", label},    {"backend", name_of(shared.backend_or_auto())},
            {"form", form}, {"seconds", seconds}, {"outputs", Json::array()}};
    }

    void add_staged(PendingFile file) { files_.push_back(std::move(file)); }

    void add_file(const std::string& name, const std::string& file, const Shape& shape,
                  DType dtype) {
        summary_ += format_text("{}: {} {}\n", file, describe(shape), name_of(dtype));
        json_["outputs"].push_back(
            {{"name", name}, {"file", file}, {"shape", shape}, {"dtype", name_of(dtype)}});
    }

    void add_scalar(const std::string& name, const HostArray& scalar) {
        const auto [text, value] = scalar_of(scalar);
        summary_ += format_text("{} = {}\n", name, text);
        json_[name] = value;
    }

    std::span<const PendingFile> staged() const { return files_; }

    void finish() {
        for (PendingFile& file : files_) file.commit();
        note_if_software(device_.engine().capabilities());
        as_json_ ? print_json(json_) : print(summary_);
    }

private:
    Device& device_;
    bool as_json_;
    std::string summary_;
    Json json_;
    std::vector<PendingFile> files_;
};

}  // namespace

void report_results(Device& device, const std::string& op, const std::string& form, double seconds,
                    const std::vector<Result>& results, const SharedOptions& shared) {
    Report report(device, op, form, seconds, shared);
    std::vector<ArrayOutput> outputs;
    for (const auto& [name, array, paths, prefers_16_bits] : results) {
        const ArrayParts values{
            array.dtype(), array.shape(),
            [&device, array = array](const RowSink& sink) { sink(0, download(device, array)); }};
        for (const std::string& file : paths) {
            outputs.push_back({file, name, values, {.prefers_16_bits = prefers_16_bits}});
            report.add_file(name, file, array.shape(), array.dtype());
        }
        if (array.shape().empty()) report.add_scalar(name, download(device, array));
    }
    for (PendingFile& file : stage_outputs(outputs, nullptr)) report.add_staged(std::move(file));
    report.finish();
}

void report_table(Device& device, const Op& op, double seconds, const Records& records,
                  const std::vector<std::string>& files, const SharedOptions& shared) {
    Report report(device, op.name, "compute", seconds, shared);
    for (const std::string& file : files) {
        const auto write = [&](std::ostream& output) {
            write_records(output, records, table_separator(file));
        };
        Shape shape = records.numbers.shape();
        if (names_table(file)) shape[1] += std::ssize(records.text_names);
        report.add_staged(names_table(file)
                              ? PendingFile(file, write)
                              : stage_array(file, records.numbers, {.staged = report.staged()}));
        report.add_file(op.outputs[0], file, shape, records.numbers.dtype());
    }
    report.finish();
}

}  // namespace runnel::cli
