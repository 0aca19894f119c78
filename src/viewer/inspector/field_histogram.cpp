#include "viewer/inspector/field_histogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runnel/compute/transfer.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/histogram.hpp"
#include "runnel/render/axis.hpp"
#include "runnel/render/levels.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

constexpr int64_t max_bins = 64;
constexpr double count_seconds = 0.2;

/// A fourth component of a color or a position is something else, such as alpha or mass.
int counted_components(const ViewState& view) {
    const int all = as_real_parts(view.field.type).components;
    return view.shows_rgb() || view.particles ? std::min(all, 3) : all;
}

/// The numbers to count: a component, each channel of a color, or else the length.
Array numbers_of_cells(Device& device, const GridArray& field, const ViewState& view) {
    const Expr cells = Expr(unpack(device, field.values))
                           .reshaped({field.values.size() / field.components, field.components});
    const int components = counted_components(view);
    if (view.shows_rgb()) return evaluate(device, cells[{Slice{}, Slice{0, components}}]);
    const auto part = [&](int64_t index) { return cells[{Slice{}, index}]; };
    const std::optional<int> component = view.settings.component;
    Expr numbers = part(component.value_or(0));
    for (int index = 1; !component && index < components; ++index)
        numbers = call("hypot", {numbers, part(index)});
    return evaluate(device, numbers);
}

std::string label_of_numbers(const ViewState& view) {
    if (view.shows_rgb()) return view.field.name + ".rgb";
    if (!view.particles) return view.label();
    return "|" + view.field.name + (view.field.type.components > 3 ? ".xyz|" : "|");
}

}  // namespace

void FieldHistogram::count(Device& device, SketchRun& simulation, const ViewState& view) {
    counts_.clear();
    not_finite_ = 0;
    if (element_count(simulation.shape_of(view.field.name)) == 0) return;
    const Array numbers = numbers_of_cells(device, view.cells(simulation), view);
    ends_ = extremes_ = range_of(device, CellSource(device, numbers, 1, 0, numbers.size(), 0), {});
    int64_t bins = max_bins;
    const double width = extremes_[1] - extremes_[0];
    is_whole_ = is_integer(numbers.dtype());
    if (is_whole_) {
        // Each bin has the same count of whole numbers.
        const double each = std::ceil((width + 1) / max_bins);
        bins = static_cast<int64_t>(std::ceil((width + 1) / each));
        ends_ = {extremes_[0] - 0.5, extremes_[0] - 0.5 + each * static_cast<double>(bins)};
    } else if (const double size = std::max(std::abs(ends_[0]), std::abs(ends_[1]));
               width <= 1e-5 * size) {
        // Bins must be wider than the gaps between floats.
        const double margin = size > 0 ? 1e-4 * size : 1;
        ends_ = {ends_[0] - margin, ends_[1] + margin};
    }
    const HostArray counted = download(device, histogram(device, numbers, bins, ends_).counts);
    std::ranges::copy(counted.values<int32_t>(), std::back_inserter(counts_));
    not_finite_ =
        numbers.size() - static_cast<int64_t>(std::reduce(counts_.begin(), counts_.end()));
}

void FieldHistogram::draw(ViewerContext& context, Player& player, const ViewState& view) {
    const std::string label = label_of_numbers(view);
    const bool is_due = !player.is_moving() || now() >= next_count_time_;
    if (label != counted_label_ || (counted_version_ != player.version() && is_due)) {
        counted_label_ = label;
        counted_version_ = player.version();
        context.attempt([&] { count(context.device, player.simulation(), view); });
        next_count_time_ = now() + count_seconds;
    }
    const float box_width = scaled(52);
    ImGui::AlignTextToFramePadding();
    heading(elided("Histogram of " + label, ImGui::GetContentRegionAvail().x - 1.5F * box_width));
    ImGui::SameLine(ImGui::GetWindowWidth() - box_width - ImGui::GetStyle().WindowPadding.x);
    checkbox("Log##counts", "A log scale for the counts", log_counts_);
    note_status("histogram/counts", counts_);
    note_status("histogram/ends", std::vector(ends_.begin(), ends_.end()));
    note_status("histogram/not_finite", static_cast<double>(not_finite_));
    const bool has_values = !counts_.empty() && std::ranges::max(counts_) > 0;
    if (has_values) text(format_text("{:.6g} to {:.6g}", extremes_[0], extremes_[1]), color::faint);
    if (has_values && not_finite_ > 0) ImGui::SameLine();
    if (not_finite_ > 0) text(format_text("{} NaN or inf", not_finite_), color::error);
    if (has_values) draw_bars(remaining_box());
}

void FieldHistogram::draw_bars(const Box& whole) const {
    if (whole.height() < scaled(30)) return;
    ImGui::InvisibleButton("histogram", {whole.width(), whole.height()});
    mark("histogram");
    Box box = whole;
    const Box labels = box.cut_bottom(ImGui::GetTextLineHeight() + scaled(5));
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const Axis axis{ends_[0], ends_[1]};
    float taken = labels.low.x;
    for (const Tick& tick : axis.ticks(static_cast<int>(box.width() / scaled(64)))) {
        if (is_whole_ && tick.value != std::round(tick.value)) continue;
        const float x = std::round(box.low.x + axis.place_of(tick.value) * box.width());
        const float half = ImGui::CalcTextSize(tick.label.c_str()).x / 2;
        drawing.AddLine({x, box.low.y}, {x, box.high.y + scaled(3)}, color::line);
        const float start =
            std::clamp(x - half, labels.low.x, std::max(labels.low.x, labels.high.x - 2 * half));
        if (start < taken) continue;
        draw_text({start, labels.high.y}, {0, 1}, tick.label);
        taken = start + 2 * half + scaled(6);
    }

    const auto level = [&](double count) { return log_counts_ ? std::log1p(count) : count; };
    const double top = level(std::ranges::max(counts_));
    const auto bins = static_cast<double>(counts_.size());
    const float bar = box.width() / static_cast<float>(bins);
    const float mouse = ImGui::IsItemHovered() ? ImGui::GetMousePos().x : -1;
    for (size_t bin = 0; bin < counts_.size(); ++bin) {
        const float left = std::round(box.low.x + static_cast<float>(bin) * bar);
        const float right = std::round(box.low.x + static_cast<float>(bin + 1) * bar);
        const bool is_hovered = left <= mouse && mouse < right;
        // A bin that is not empty always shows.
        const float height = std::max(counts_[bin] > 0 ? scaled(1.5) : 0,
                                      static_cast<float>(level(counts_[bin]) / top) * box.height());
        drawing.AddRectFilled({left, box.high.y - height},
                              {std::max(left + 1, right - 1), box.high.y},
                              is_hovered ? color::text : color::accent);
        if (!is_hovered) continue;
        const auto edge = [&](size_t at) {
            return std::lerp(ends_[0], ends_[1], static_cast<double>(at) / bins);
        };
        tooltip(
            format_text("{:.0f} from {:.6g} to {:.6g}", counts_[bin], edge(bin), edge(bin + 1)));
    }
}

}  // namespace runnel::viewer
