#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/device_report.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "selftest/supervisor.hpp"

namespace runnel::cli {
namespace {

using selftest::Verdict;

constexpr std::array verdict_names{"passed", "failed", "not reached"};
constexpr std::array measure_names{"relative", "ulps", "mismatches"};
/// A check may take half of the time, and at least this long, before it counts as hung.
constexpr double min_check_seconds = 30;
constexpr double max_selftest_seconds = 1e6;

selftest::Checks chosen_checks(const std::vector<std::string>& names) {
    selftest::Checks checks = selftest::all_checks();
    for (const std::string& name : names) require_named(checks, name, "check");
    std::erase_if(checks, [&](const selftest::Check& check) {
        return !names.empty() && std::ranges::count(names, check.name) == 0;
    });
    return checks;
}

Json json_of_check(const selftest::Check& check, const selftest::Outcome& outcome) {
    const auto& finding = outcome.finding;
    return {{"name", check.name},
            {"result", verdict_names.at(static_cast<size_t>(outcome.verdict))},
            {"form", finding ? Json(finding->form) : Json()},
            {"error", finding ? Json(finding->error) : Json()},
            {"tolerance", check.tolerance},
            {"measure", measure_names.at(static_cast<size_t>(check.measure))},
            {"seconds", outcome.seconds},
            {"problem", outcome.problem.empty() ? Json() : Json(outcome.problem)}};
}

/// Rows are printed as they come, so the columns have fixed widths.
void print_check_row(const std::array<std::string, 6>& cells) {
    const std::string row = format_text("{:20}{:13}{:15}{:8}{:>7}  {}", cells[0], cells[1],
                                        cells[2], cells[3], cells[4], cells[5]);
    print(format_text("{}\n", trim(row)));
}

void print_check(const selftest::Check& check, const selftest::Outcome& outcome) {
    constexpr std::array verdicts{"ok", "FAILED", "not reached"};
    constexpr std::array patterns{"{:.2g}", "{:.3g} ulp", "{:.0f} wrong"};
    const auto& finding = outcome.finding;
    const char* pattern = patterns.at(static_cast<size_t>(check.measure));
    print_check_row({check.name, verdicts.at(static_cast<size_t>(outcome.verdict)),
                     finding ? format_text(fmt::runtime(pattern), finding->error) : "",
                     finding ? format_text("{}", check.tolerance) : "",
                     outcome.seconds > 0 ? format_text("{:.2f}", outcome.seconds) : "",
                     finding ? finding->form : replace_all(outcome.problem, "\n", "\n    ")});
}

}  // namespace

void selftest_command(const SelftestRequest& request, const SharedOptions& shared) {
    if (shared.backend) throw_input_error("selftest covers both back ends, so it has no --backend");
    const Stopwatch stopwatch;
    Json report{{"version", RUNNEL_VERSION}, {"device", {}}, {"checks", Json::array()}};
    std::map<Verdict, int> counts;
    const double seconds = std::min(static_cast<double>(request.seconds), max_selftest_seconds);

    // Without Runnel's cache, no binary from an earlier run can hide what the compiler does now.
    selftest::Supervision supervision{.device = {.choice = shared.device, .cache_folder = {}},
                                      .total_seconds = seconds,
                                      .check_seconds = std::max(min_check_seconds, seconds / 2)};
    supervision.describe_device = [&](const gl::Capabilities& device) {
        note_if_software(device);
        return shared.json
                   ? device_json(device).dump(-1, ' ', false, Json::error_handler_t::replace)
                   : format_table(device_label(device), device_rows(device));
    };
    supervision.on_device = [&](const std::string& description) {
        if (shared.json) {
            report["device"] = Json::parse(description);
            return;
        }
        print(format_text("runnel {} selftest\n\n{}\n", RUNNEL_VERSION, description));
        print_check_row({"check", "result", "error", "limit", "seconds", "form"});
    };
    supervision.on_outcome = [&](const selftest::Check& check, const selftest::Outcome& outcome) {
        ++counts[outcome.verdict];
        report["checks"].push_back(json_of_check(check, outcome));
        if (!shared.json) print_check(check, outcome);
    };
    selftest::supervise(chosen_checks(request.names), supervision);

    report.update({{"passed", counts[Verdict::passed]},
                   {"failed", counts[Verdict::failed]},
                   {"not_reached", counts[Verdict::not_reached]},
                   {"seconds", stopwatch.seconds()}});
    if (shared.json) {
        print_json(report);
    } else {
        print(format_text("\n{} passed, {} failed and {} not reached, in {:.1f} s\n",
                          counts[Verdict::passed], counts[Verdict::failed],
                          counts[Verdict::not_reached], stopwatch.seconds()));
    }
    if (counts[Verdict::not_reached] > 0) note("the time ran out; --seconds allows more");
    if (counts[Verdict::failed] > 0)
        throw_run_error("this device failed {} of the checks", counts[Verdict::failed]);
    if (counts[Verdict::passed] == 0) throw_run_error("no check finished");
}

}  // namespace runnel::cli
