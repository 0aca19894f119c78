#include <algorithm>

#include "bench/bench.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "viewer/panels/panels.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

/// The work and device time of one step, summed over its passes.
struct Work {
    double cells = 0;
    double pairs = 0;
    double bytes = 0;
    double seconds = 0;
};

Work latest_work(const Monitor& monitor) {
    Work work;
    for (size_t index = 0; index < monitor.passes().size(); ++index) {
        const PassReport& pass = monitor.passes()[index];
        work.cells += pass.cells;
        work.pairs += pass.pairs;
        work.bytes += pass.bytes;
        work.seconds += monitor.recent_time(index).value_or(0) / 1000;
    }
    return work;
}

void figure(const std::string& name, const std::string& value, const std::string& help) {
    ImGui::BeginGroup();
    text(name, color::faint);
    ImGui::SameLine(scaled(88));
    text(value);
    ImGui::EndGroup();
    tooltip(help);
}

void draw_against_ceiling(const Work& work, Ceilings& ceilings) {
    const bool arithmetic = work.pairs > 0;
    const double rate =
        (arithmetic ? work.pairs * bench::operations_per_pair : work.bytes) / work.seconds / 1e9;
    const double ceiling = arithmetic ? ceilings.gigaflops : ceilings.gigabytes_per_second;
    const auto rounded = [](double value) {
        return format_text("{:.{}f}", value, value < 100 ? 1 : 0);
    };
    const char* unit = arithmetic ? "GFLOP/s" : "GB/s";
    figure(arithmetic ? "Arithmetic" : "Bandwidth",
           format_text("{} of {} {}", rounded(rate), rounded(ceiling), unit),
           arithmetic ? "At the customary 20 operations a pair, against this device's measured peak"
                      : "As if each run read and wrote its fields once, against this device's "
                        "measured copy speed. Fusing and caches can pass 100%.");
    const double share = ceiling > 0 ? rate / ceiling : 0;
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, color::chosen);
    ImGui::ProgressBar(static_cast<float>(share), {-1, ImGui::GetTextLineHeight() + scaled(2)}, "");
    ImGui::PopStyleColor();
    draw_text(Box{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}.middle(), {0.5, 0.5},
              format_text("{:.0f}% of the ceiling", 100 * share), color::text);
    mark("ceiling");
    tooltip("Click to measure the ceiling again");
    if (ImGui::IsItemClicked()) ceilings.measure();
}

}  // namespace

void draw_speed(const ViewerContext& context, Player& player, const Monitor& monitor,
                Ceilings& ceilings) {
    const Work work = latest_work(monitor);
    const double pace = monitor.steps_per_second();
    heading("Speed");
    const std::optional<int64_t> goal = player.seeking();
    const std::string rest = goal ? format_text("going to step {}", *goal) : "paused";
    figure("Pace", player.playing ? format_text("{:.{}f} steps/s", pace, pace < 10 ? 1 : 0) : rest,
           "By the clock, drawing included");
    const int64_t total = context.device.engine().capabilities().memory_bytes;
    figure("Memory",
           describe_bytes(context.device.memory_in_use()) +
               (total > 0 ? " of " + describe_bytes(total) : ""),
           "Device memory in fields, pictures and the snapshots for rewinding");
    if (ceilings.measuring()) return wrapped_text("Measuring this device's ceilings...");
    if (work.seconds == 0) return;
    figure("Throughput",
           with_prefix((work.pairs > 0 ? work.pairs : work.cells) / work.seconds) +
               (work.pairs > 0 ? "pairs/s" : "cells/s"),
           "While the device is stepping");
    draw_against_ceiling(work, ceilings);
}

void draw_pass_times(const Monitor& monitor) {
    heading("Device time, ms a step");
    std::vector<const Series*> lines;
    for (const Series& line : monitor.pass_times()) {
        const PassReport& pass = monitor.passes()[lines.size()];
        std::string entry = line.name;
        if (const auto time = monitor.recent_time(lines.size()))
            entry += format_text(" {:.3g}", *time);
        if (const auto before = monitor.time_before_rebuild(line.name)) {
            entry += format_text(" (was {:.3g})", *before);
            note_status("pass_ms_before/" + line.name, *before);
        }
        if (!lines.empty()) ImGui::SameLine(0, scaled(12));
        if (ImGui::GetContentRegionAvail().x < ImGui::CalcTextSize(entry.c_str()).x)
            ImGui::NewLine();
        text(entry, series_color(lines.size()));
        tooltip(format_text("A {} shader, {}", name_of(pass.backend),
                            pass.steps_per_pass > 1
                                ? format_text("fusing up to {} runs", pass.steps_per_pass)
                            : pass.form == "tiled" ? "in tiles"
                                                   : "one run at a time"));
        lines.push_back(&line);
    }
    chart("pass_times", lines,
          {.x_name = "step", .y_unit = "ms", .from_zero = true, .events = monitor.rebuilds()});
}

void draw_metrics(const std::vector<Series>& metrics, size_t& shown) {
    heading("Metrics");
    if (shown >= metrics.size()) {
        // The time and its step make a dull chart, so the sketch's own first metric is chosen.
        const auto own = std::ranges::find_if(
            metrics, [](const Series& line) { return !listed("t dt", line.name); });
        shown = own != metrics.end() ? own - metrics.begin() : 0;
    }
    const Series& metric = metrics[shown];
    const ImVec2 below = ImGui::GetCursorPos();
    const float width = std::min(scaled(170), shared_width(1) - scaled(70));
    ImGui::SetCursorPos(
        {ImGui::GetWindowWidth() - width - ImGui::GetStyle().WindowPadding.x, scaled(6)});
    ImGui::SetNextItemWidth(width);
    if (const auto picked = combo("metric", names_of(metrics), metric.name)) shown = *picked;
    ImGui::SetCursorPos(below);
    text(metric.points.empty() ? "" : format_text("{:.9g}", metric.points.back().y),
         series_color(0));

    // A metric that spans many decades, such as a residual, gets a log scale.
    const auto [lowest, highest] = std::ranges::minmax_element(metric.points, {}, &ChartPoint::y);
    const bool log_y = !metric.points.empty() && lowest->y > 0 && highest->y > 1000 * lowest->y;
    chart("metrics", {&metric}, {.x_name = "step", .log_y = log_y});
}

}  // namespace runnel::viewer
