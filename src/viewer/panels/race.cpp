#include "viewer/panels/race.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/named.hpp"
#include "viewer/ui/chart.hpp"

namespace runnel::viewer {
namespace {

std::vector<Series> series_of(const Rows& rows) {
    std::vector<Series> lines;
    for (const bench::Row& row : rows) {
        Series* line = find_named(lines, row.variant);
        if (line == nullptr) line = &lines.emplace_back(Series{row.variant});
        if (!row.skipped.empty()) continue;
        line->points.push_back(
            {static_cast<double>(row.size), row.rate, format_text("error {:.1e}", row.error)});
    }
    return lines;
}

std::string unit_of(const Rows& rows) {
    return rows.empty() ? "" : std::ranges::max(rows, {}, &bench::Row::unit).unit;
}

void draw_result(const bench::Row& row) {
    if (!row.skipped.empty()) {
        text("skipped", color::faint);
        return tooltip(row.skipped);
    }
    text(row.rate < 100 ? format_text("{:.3g}", row.rate) : format_text("{:.0f}", row.rate));
    text(row.error == 0 ? "0" : format_text("{:.1e}", row.error), color::faint);
}

}  // namespace

void Race::draw(Box box, Worker& worker, const Words& words,
                const std::function<Worker::Job()>& make_job) {
    panel("results", box.cut_right(std::max(scaled(460), box.width() * 0.38F)),
          [&] { draw_table(words.size_name); });
    panel("race", box, [&] {
        heading(words.title);
        const bool running = worker.fills(rows_);
        ImGui::BeginDisabled(worker.busy() && !running);
        if (button(running ? "Stop" : "Race", "", scaled(80), true))
            running ? worker.stop() : worker.start(make_job(), rows_);
        ImGui::EndDisabled();
        ImGui::SameLine();
        wrapped_text(running ? "Racing. The simulation waits, so that it does not skew the times."
                             : words.explanation);
        draw_chart(words.size_name);
    });
}

void Race::draw_chart(const std::string& size_name) const {
    const std::vector<Series> series = series_of(*rows_);
    std::vector<const Series*> lines;
    text(unit_of(*rows_), color::faint);
    for (const Series& line : series) {
        ImGui::SameLine(0, scaled(16));
        text(line.name, series_color(lines.size()));
        lines.push_back(&line);
    }
    chart("race_chart", lines,
          {.x_name = size_name,
           .y_unit = unit_of(*rows_),
           .log_x = true,
           .log_y = true,
           .dots = true});
}

void Race::draw_table(const std::string& size_name) const {
    heading("Results");
    if (rows_->empty()) return wrapped_text("Press Race. Each result is checked, and then timed.");
    ImGui::SameLine();
    text(format_text("{}, with the error below", unit_of(*rows_)), color::faint);
    const std::vector<std::string> variants = names_of(series_of(*rows_));
    if (!ImGui::BeginTable("results", static_cast<int>(variants.size()) + 1,
                           ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_SizingStretchSame))
        return;
    ImGui::TableNextColumn();
    text(size_name, color::faint);
    for (size_t index = 0; index < variants.size(); ++index) {
        ImGui::TableNextColumn();
        text(variants[index], series_color(index));
    }
    int64_t size = -1;
    for (const bench::Row& row : *rows_) {
        if (std::exchange(size, row.size) != row.size) {
            ImGui::TableNextRow();
            ImGui::TableNextColumn();
            text(std::to_string(size));
        }
        ImGui::TableSetColumnIndex(
            static_cast<int>(std::ranges::find(variants, row.variant) - variants.begin()) + 1);
        draw_result(row);
    }
    ImGui::EndTable();
}

}  // namespace runnel::viewer
