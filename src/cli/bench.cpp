#include "bench/bench.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "runnel/core/named.hpp"

namespace runnel::cli {
namespace {

constexpr std::string_view row_format = "{:<18} {:<12} {:>8}  {}\n";
constexpr std::string_view result_format = "{:>9} {:<9} {:>10} {:>9}";

std::vector<bench::Benchmark> chosen_benchmarks(const std::vector<std::string>& names) {
    if (names.empty()) return bench::benchmarks();
    std::vector<bench::Benchmark> chosen;
    chosen.reserve(names.size());
    for (const std::string& name : names) {
        chosen.push_back(require_named(bench::benchmarks(), name, "benchmark"));
    }
    return chosen;
}

std::string line_of(const bench::Row& row) {
    const auto& share = row.share_of_ceiling;
    const std::string result =
        row.skipped.empty()
            ? format_text(result_format, format_text("{:.{}f}", row.rate, row.rate < 10 ? 3 : 1),
                          row.unit, share ? format_text("{:.0f}%", 100 * *share) : "",
                          format_text("{:.1e}", row.error))
            : "skipped: " + row.skipped;
    return format_text(row_format, row.benchmark, row.variant, row.size, result);
}

Json json_of(const bench::Row& row) {
    const bool measured = row.skipped.empty();
    return {{"benchmark", row.benchmark},
            {"variant", row.variant},
            {"size", row.size},
            {"rate", measured ? Json(row.rate) : Json()},
            {"unit", row.unit},
            {"error", measured ? Json(row.error) : Json()},
            {"share_of_ceiling", row.share_of_ceiling ? Json(*row.share_of_ceiling) : Json()},
            {"bytes_per_cell", row.bytes_per_cell ? Json(*row.bytes_per_cell) : Json()},
            {"skipped", measured ? Json() : Json(row.skipped)}};
}

}  // namespace

void bench_command(const BenchRequest& request, const SharedOptions& shared) {
    const std::vector<bench::Benchmark> benchmarks = chosen_benchmarks(request.names);
    Device device({.choice = shared.device});
    const std::string label = device.name();
    note_if_software(device.engine().capabilities());
    if (!shared.json) {
        print(format_text("{}\n", label));
        print(format_text(row_format, "benchmark", "variant", "size",
                          format_text(result_format, "rate", "", "of ceiling", "error")));
    }

    Json results = Json::array();
    ProgressBar progress;
    for (size_t done = 0; done < benchmarks.size(); ++done) {
        benchmarks[done].run(device, {request.size, shared.backend}, [&](const bench::Row& row) {
            results.push_back(json_of(row));
            progress.wipe();
            if (!shared.json) print(line_of(row));
            progress.update(static_cast<double>(done) / static_cast<double>(benchmarks.size()),
                            format_text("{}: {} is done", row.benchmark, row.variant));
        });
    }
    progress.wipe();
    if (shared.json) print_json({{"device", label}, {"results", results}});
}

}  // namespace runnel::cli
