#include "cli/run/run_report.hpp"

#include <nlohmann/json.hpp>

#include "cli/launch.hpp"
#include "cli/sketch_start.hpp"
#include "runnel/core/host_name.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"

namespace runnel::cli {
namespace {

/// A vector is a list of its components, and an ensemble has a list of its members' values.
Json report_metrics(SketchRun& simulation) {
    Json metrics = Json::object();
    for (const MetricSpec& metric : simulation.sketch().metrics) {
        const std::vector<double> values = simulation.member_metrics(metric.name);
        Json& entry = metrics[metric.name.substr(0, metric.name.find('.'))];
        for (size_t member = 0; member < values.size(); ++member) {
            Json& own = simulation.sweep().empty() ? entry : entry[member];
            if (metric.components > 1) {
                own.push_back(values[member]);
            } else {
                own = values[member];
            }
        }
    }
    return metrics;
}

/// Each member's values of the swept names.
Json report_members(const SketchRun& simulation) {
    Json members = Json::array();
    for (int64_t member = 0; member < simulation.members(); ++member) {
        Json& entry = members.emplace_back();
        for (const auto& [name, text] : member_settings(simulation.sweep(), member)) {
            const ParamSpec* param = find_named(simulation.sketch().params, name);
            entry[name] = param == nullptr
                              ? Json(parse_seed(text))
                              : json_of_param(*param, simulation.member_params(member));
        }
    }
    return members;
}

Json report_rows(const SketchRun& simulation, int rank) {
    // A run that is not split, such as a sweep, has all the rows on every rank.
    const std::vector<IndexRange> slabs = simulation.main_slabs();
    const IndexRange rows = slabs.at(slabs.size() == 1 ? 0 : rank);
    return Json::array({rows.first, rows.end()});
}

/// What only this rank knows.
Json report_rank(const Device& device, SketchRun& simulation, int rank) {
    Json passes = Json::array();
    for (const PassReport& pass : simulation.passes()) {
        passes.push_back({{"name", pass.name},
                          {"backend", name_of(pass.backend)},
                          {"form", pass.form},
                          {"steps_per_pass", pass.steps_per_pass},
                          {"seconds", pass.seconds}});
        if (pass.ghosts) passes.back()["ghosts"] = *pass.ghosts;
        if (pass.migrants) passes.back()["migrants"] = *pass.migrants;
    }
    const std::optional<Variant>& tuned = simulation.tuned();
    Json report{{"host", host_name()},
                {"device", device.name()},
                {"rows", report_rows(simulation, rank)},
                {"passes", passes},
                {"tuned", tuned ? Json(tuned->text()) : Json()}};
    if (!simulation.sweep().empty()) report["members"] = simulation.members_run();
    return report;
}

/// The rank with the most rows, or members, stands for the run, with each pass's longest time on
/// any rank.
Json leading_rank(const Json& ranks) {
    const auto rows_of = [](const Json& rank) -> int64_t {
        if (rank.contains("members")) return std::ssize(rank["members"]);
        return rank["rows"][1].get<int64_t>() - rank["rows"][0].get<int64_t>();
    };
    Json leader = ranks[0];
    for (const Json& rank : ranks) {
        if (rows_of(rank) > rows_of(leader)) leader = rank;
    }
    for (const Json& rank : ranks) {
        for (size_t pass = 0; pass < std::min(rank["passes"].size(), leader["passes"].size());
             ++pass) {
            Json& seconds = leader["passes"][pass]["seconds"];
            seconds =
                std::max(seconds.get<double>(), rank["passes"][pass]["seconds"].get<double>());
        }
    }
    return leader;
}

std::string describe_metric(const Json& value) {
    if (!value.is_array()) return format_text("{:.10g}", value.get<double>());
    std::vector<std::string> components;
    for (const Json& component : value) components.push_back(describe_metric(component));
    return format_text("({})", fmt::join(components, ", "));
}

/// A row for each member, with its swept values and then its metrics.
void print_members(const Json& report) {
    TextRows rows(1 + report["members"].size());
    for (const auto& swept : report["members"][0].items()) rows[0].push_back(swept.key());
    for (const auto& metric : report["metrics"].items()) rows[0].push_back(metric.key());
    for (size_t member = 0; member + 1 < rows.size(); ++member) {
        for (const Json& value : report["members"][member])
            rows[member + 1].push_back(value.is_string() ? value.get<std::string>() : value.dump());
        for (const Json& values : report["metrics"])
            rows[member + 1].push_back(describe_metric(values[member]));
    }
    print_table("Members", rows);
}

/// The device's name, or for several ranks "3 ranks: 2 x NVIDIA H100, 1 x llvmpipe".
std::string describe_devices(const Json& report) {
    const Json ranks = report.value("ranks", Json::array());
    if (ranks.size() < 2) return report["device"];
    std::map<std::string, int> counts;
    for (const Json& rank : ranks) ++counts[rank["device"]];
    std::vector<std::string> kinds;
    kinds.reserve(counts.size());
    for (const auto& [name, count] : counts) kinds.push_back(format_text("{} x {}", count, name));
    return format_text("{} ranks: {}", ranks.size(), fmt::join(kinds, ", "));
}

/// Prints the notes of all ranks that are not in `printed`, and adds them to it.
void print_new_notes(const SketchRun& simulation, Communicator* ranks,
                     std::vector<std::string>& printed) {
    // A note may name a file, which need not be UTF-8 as JSON is.
    std::string own;
    for (const std::string& text : simulation.notes()) own += text + '\0';
    for (const std::string& notes :
         ranks != nullptr ? gather_texts(*ranks, own) : std::vector{own}) {
        for (const std::string_view text : split(notes, '\0')) {
            if (!text.empty() && std::ranges::count(printed, text) == 0)
                note(printed.emplace_back(text));
        }
    }
}

void note_software_ranks(const gl::Capabilities& device, Communicator& ranks) {
    const std::vector<std::string> renderers =
        gather_texts(ranks, device.software ? device.renderer : "");
    const int64_t gpus = std::ranges::count(renderers, "");
    if (gpus == 0) return note_if_software(device);
    const auto first = std::ranges::find_if_not(renderers, &std::string::empty);
    if (first == renderers.end()) return;
    const int64_t others = ranks.size() - gpus - 1;
    note(format_text("{} is a software renderer: rank {} {} on the CPU", *first,
                     first - renderers.begin(),
                     others == 0 ? "runs" : format_text("and {} more run", others)));
}

}  // namespace

Json report_of(const RunRequest& request, const SharedOptions& shared, const Device& device,
               SketchRun& simulation, const Stepping& stepping) {
    const Json metrics = report_metrics(simulation);
    Json ranks =
        gather_json(shared.ranks.get(),
                    report_rank(device, simulation, shared.ranks ? shared.ranks->rank() : 0));
    const Json leader = leading_rank(ranks);
    for (Json& rank : ranks) {
        rank.erase("passes");
        rank.erase("tuned");
    }
    Json report{{"sketch", request.sketch},
                {"device", leader["device"]},
                {"backend", name_of(shared.backend_or_auto())},
                {"steps", stepping.steps},
                {"step", simulation.step_index()},
                {"seconds", stepping.seconds},
                {"metrics", metrics},
                {"passes", leader["passes"]},
                {"ranks", ranks},
                {"tuned", leader["tuned"]}};
    if (!simulation.sweep().empty()) report["members"] = report_members(simulation);
    return report;
}

void print_summary(const Json& report) {
    const int64_t steps = report["steps"];
    print(format_text("{}: {} step{} in {:.3f} s on {}\n", report["sketch"].get<std::string>(),
                      steps, steps == 1 ? "" : "s", report["seconds"].get<double>(),
                      describe_devices(report)));
    if (report.contains("members")) return print_members(report);
    for (const auto& metric : report["metrics"].items()) {
        print(format_text("{} = {}\n", metric.key(), describe_metric(metric.value())));
    }
}

std::vector<std::string> print_first_notes(const Device& device, const SketchRun& simulation,
                                           Communicator* ranks) {
    if (ranks == nullptr) {
        note_if_software(device.engine().capabilities());
    } else {
        note_software_ranks(device.engine().capabilities(), *ranks);
    }
    print_notes(simulation);
    std::vector<std::string> printed = simulation.notes();
    if (ranks != nullptr) print_new_notes(simulation, ranks, printed);
    return printed;
}

void print_later_notes(std::vector<std::string> first, const SketchRun& simulation,
                       Communicator* ranks) {
    print_new_notes(simulation, ranks, first);
}

}  // namespace runnel::cli
