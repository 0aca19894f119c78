#include "bench/op_cases.hpp"

#include <cmath>
#include <cstring>

#include "bench/timing.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/format.hpp"
#include "runnel/library/named_ops.hpp"
#include "runnel/library/op_catalog.hpp"
#include "runnel/ops/expr/expression.hpp"

namespace runnel::bench {
namespace {

constexpr double op_tolerance = 1e-5;

std::vector<Array> run_once(Device& device, const OpCase& task, const std::vector<Array>& inputs,
                            const OptionValues& options, Backend backend) {
    if (task.name != "eval") return run_op(device, task.op_name(), inputs, options, backend).arrays;
    const Expr expression =
        parse_expression(eight_operations, {{"a", inputs[0]}, {"b", inputs[1]}, {"c", inputs[2]}});
    return {evaluate(device, expression, backend)};
}

void run_case(const OpCase& task, Device& device, const Settings& settings, Report report) {
    constexpr std::array<int64_t, 3> on_gpu{int64_t{1} << 26, 4096, 256};
    constexpr std::array<int64_t, 3> in_software{int64_t{1} << 17, 128, 32};
    const int64_t size =
        choose_size(device, settings, task.size > 0 ? task.size : on_gpu.at(task.axes - 1),
                    in_software.at(task.axes - 1));
    const Backend backend = settings.backend.value_or(Backend::automatic);
    const bool sparse = task.name.starts_with("spmv");
    Row row{.benchmark = task.name,
            .variant = std::string(name_of(backend)),
            .size = size,
            .unit = sparse ? "Gnonzeros/s" : "Gitems/s"};
    const bool has_fragment_form = task.name == "eval" || load_op(task.op_name()).has_fragment_form;
    if (!has_fragment_form && skips(settings, row, report)) return;
    std::vector<Numbers> given;
    std::vector<Array> inputs;
    for (HostArray& values : task.inputs(device, size)) {
        inputs.push_back(upload(device, values));
        given.emplace_back(std::move(values));
    }
    OptionValues options = task.options;
    if (inputs.empty()) options["shape"] = static_cast<double>(size);

    std::vector<Numbers> results;
    for (const Array& result : run_once(device, task, inputs, options, backend))
        results.emplace_back(download(device, result));
    Comparison comparison;
    task.compare(given, results, comparison);
    row.error = comparison.checked_error(row, op_tolerance);

    const double items = sparse ? static_cast<double>(inputs[2].size()) : std::pow(size, task.axes);
    row.rate = rate_of(device, items, [&] { run_once(device, task, inputs, options, backend); });
    report(row);
}

}  // namespace

double Numbers::operator[](int64_t index) const {
    const DType part = real_dtype(array_.dtype());
    return static_cast<double>(load_number(part, &array_.bytes()[index * size_of(part)]).real());
}

std::vector<Benchmark> with_op_benchmarks(std::vector<Benchmark> others) {
    for (const auto family :
         {array_cases, factor_cases, spectral_cases, signal_cases, grid_cases}) {
        for (const OpCase& task : family()) {
            others.push_back({task.name, format_text("{} {}", task.op_name(), task.subject),
                              [task](Device& device, const Settings& settings, const auto& report) {
                                  run_case(task, device, settings, report);
                              }});
        }
    }
    return others;
}

}  // namespace runnel::bench
