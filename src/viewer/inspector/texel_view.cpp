#include "viewer/inspector/texel_view.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/passes/data_flow.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

constexpr ImU32 written_color = color::series[1];
constexpr ImU32 read_color = IM_COL32(48, 122, 170, 255);
/// For a cell that is fetched with its texel, and not used.
constexpr ImU32 fetched_color = IM_COL32(34, 62, 86, 255);
constexpr std::array lane_names{"R", "G", "B", "A"};

std::string cell_text(const CellIndex& cell, int rank) {
    return format_text("{}", fmt::join(cell.begin(), cell.begin() + rank, ","));
}

CellIndex parse_cell(const std::string& typed, int rank) {
    const std::vector<std::string_view> parts = split(typed, ',');
    if (std::ssize(parts) != rank)
        throw_input_error("a cell of this field has {} coordinates, with commas between them",
                          rank);
    CellIndex cell{};
    for (size_t axis = 0; axis < parts.size(); ++axis)
        cell.at(axis) = parse_count(std::string(trim(parts[axis])), 0);
    return cell;
}

/// Why the field is not in a packed texture on any back end; empty if it can be.
std::string why_never_packed(const Sketch& sketch, const FieldLayout& field) {
    if (std::ranges::any_of(sketch.step, &PassSpec::as<ShadertoyPassSpec>)) {
        return "A shader's passes are not packed. Each fragment writes one cell, and a channel is "
               "a "
               "float texture with one cell in each texel, read wherever the code asks.";
    }
    if (field.type.is_packable() && !field.half) return {};
    return format_text(
        "{} is in a storage buffer on every back end, since a texel's cell is a real number or "
        "vector of up to four 32-bit words, and its cells are {}{}.",
        field.name, field.type.glsl, field.half ? " stored as halves" : "");
}

void draw_key(ImU32 ink, const std::string& words, bool is_outline) {
    const float side = ImGui::GetTextLineHeight();
    ImGui::Dummy({side, side});
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const Box box = Box{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}.inset(scaled(1));
    is_outline ? drawing.AddRect(box.low, box.high, ink, 0, 0, scaled(2))
               : drawing.AddRectFilled(box.low, box.high, ink);
    ImGui::SameLine(0, scaled(5));
    text(words, color::faint);
    ImGui::SameLine(0, scaled(16));
}

}  // namespace

void TexelView::draw(ViewerContext& context, Player& player, const std::string& name) {
    const FieldLayout& field = require_named(player.simulation().plan().fields, name, "field");
    if (const std::string why = why_never_packed(player.sketch(), field); !why.empty())
        return wrapped_text(why, color::text);
    if (field.grid.cells() == 0) return wrapped_text("This field has no cells.");
    const TexelLayout layout(field.grid);
    const CellIndex& size = field.grid.size;
    if (!cell_) center_ = cell_.emplace(CellIndex{size[0] / 2, size[1] / 2, size[2] / 2});
    CellIndex& cell = *cell_;
    for (size_t axis = 0; axis < 3; ++axis)
        cell.at(axis) = std::min(cell.at(axis), size.at(axis) - 1);

    const PassPlan* pass = draw_choices(player, field);
    ImGui::SetNextItemWidth(scaled(110));
    if (const auto typed = text_field("texel cell", cell_text(cell, field.grid.rank))) {
        context.later([this, typed, rank = field.grid.rank] {
            center_ = cell_.emplace(parse_cell(*typed, rank));
        });
    }
    if (!field.packed) {
        ImGui::SameLine(0, scaled(16));
        if (button("Use the fragment back end", "The run keeps its state"))
            context.later([&player] { player.set_backend(Backend::fragment); });
    }
    texel_ = layout.index_of(cell) / 4;
    traffic_ =
        pass != nullptr ? texel_traffic(player.sketch(), *pass, field, texel_) : TexelTraffic{};
    texels_read_ = traffic_.texels_read();
    const int layers = field.type.words();
    const std::string packing = format_text(
        "{} {} an RGBA32UI texture of {} by {} with {}: each texel holds four cells in a row. ",
        name, field.packed ? "is" : "is in a buffer now. The fragment back end makes it",
        layout.width, layout.height,
        layers == 1 ? "one layer" : format_text("{} layers, one for each word", layers));
    const std::string fragment =
        format_text("Fragment ({}, {}) {}reads {} texel{}{}.", texel_ % layout.width,
                    texel_ / layout.width, traffic_.writes ? "writes its own texel, and " : "",
                    texels_read_.size(), texels_read_.size() == 1 ? "" : "s",
                    traffic_.reads_anywhere ? ", besides those that it finds as it runs" : "");
    wrapped_text(packing +
                 (pass != nullptr ? fragment : "No pass of the step uses it cell by cell."));
    draw_key(written_color, traffic_.writes ? "written" : "the chosen texel", true);
    draw_key(read_color, "read", false);
    draw_key(fetched_color, "fetched with them", false);
    ImGui::NewLine();
    note_status("texels/size",
                std::vector{static_cast<double>(layout.width), static_cast<double>(layout.height)});
    note_status("texels/own", static_cast<double>(texel_));
    note_status("texels/read", std::vector<double>(texels_read_.begin(), texels_read_.end()));

    Box box = remaining_box();
    if (box.height() < scaled(60)) return;
    last_hovered_ = std::exchange(hovered_, std::nullopt);
    draw_cells(box.cut_left(std::round(0.44F * box.width())), layout);
    box.cut_left(scaled(20));
    draw_texture(box, layout);
}

const PassPlan* TexelView::draw_choices(Player& player, const FieldLayout& field) {
    std::vector<std::string> names;
    std::vector<const PassPlan*> passes;
    for (const PassPlan& pass : player.simulation().plan().step.passes) {
        if (pass.form == PassForm::op || pass.bound.is_raw() || pass.bound.grid != field.grid ||
            (!fields_read_by(player.sketch(), pass).contains(field.name) &&
             !fields_changed_by(pass).contains(field.name)))
            continue;
        const bool is_taken = std::ranges::count(names, pass.bound.name) > 0;
        names.push_back(pass.bound.name + (is_taken ? format_text(" ({})", names.size() + 1) : ""));
        passes.push_back(&pass);
    }
    ImGui::AlignTextToFramePadding();
    const auto found = std::ranges::find(names, pass_);
    const size_t chosen = found == names.end() ? 0 : found - names.begin();
    if (!names.empty()) {
        text("Pass", color::faint);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(scaled(150));
        if (const auto picked = combo("texel pass", names, names[chosen])) pass_ = names[*picked];
        ImGui::SameLine(0, scaled(16));
    }
    text("Cell", color::faint);
    ImGui::SameLine();
    return names.empty() ? nullptr : passes[chosen];
}

ImU32 TexelView::fill_of(int64_t index, const TexelLayout& layout) const {
    if (index >= layout.grid.cells()) return color::well;
    if (index == last_hovered_) return color::faint;
    if (traffic_.cells_read.contains(index)) return read_color;
    return texels_read_.contains(index / 4) ? fetched_color : color::raised;
}

void TexelView::draw_cells(Box box, const TexelLayout& layout) {
    const CellIndex& size = layout.grid.size;
    const CellIndex chosen = cell_.value();
    const float side = scaled(24);
    const Box title = box.cut_top(scaled(22));
    // Along each axis: the first cell that is drawn, and how many are.
    const auto window = [&](size_t axis, float room) {
        const int64_t count = std::min(size.at(axis), static_cast<int64_t>(room / side));
        return IndexRange{
            std::clamp<int64_t>(center_.at(axis) - count / 2, 0, size.at(axis) - count), count};
    };
    const IndexRange xs = window(0, box.width());
    const IndexRange ys = window(1, box.height());
    if (xs.count == 0 || ys.count == 0) return;
    draw_text(
        title.low, {0, 0},
        format_text("Cells {} to {}", cell_text({xs.first, ys.first, chosen[2]}, layout.grid.rank),
                    cell_text({xs.end() - 1, ys.end() - 1, chosen[2]}, layout.grid.rank)),
        color::text);
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    for (int64_t y = ys.first; y < ys.end(); ++y) {
        for (int64_t x = xs.first; x < xs.end(); ++x) {
            const int64_t index = layout.index_of({x, y, chosen[2]});
            const ImVec2 corner{box.low.x + static_cast<float>(x - xs.first) * side,
                                box.low.y + static_cast<float>(y - ys.first) * side};
            // A gap follows each texel's last cell.
            const Box cell{
                corner,
                {corner.x + side - scaled(index % 4 == 3 ? 4 : 1), corner.y + side - scaled(3)}};
            drawing.AddRectFilled(cell.low, cell.high, fill_of(index, layout));
            if (index / 4 == texel_)
                drawing.AddRect(cell.low, cell.high, written_color, 0, 0, scaled(2));
            draw_text(cell.middle(), {0.5, 0.5}, lane_names.at(index % 4),
                      traffic_.cells_read.contains(index) ? color::text : color::faint);
            if (!ImGui::IsWindowHovered() || !ImGui::IsMouseHoveringRect(cell.low, cell.high))
                continue;
            hovered_ = index;
            ImGui::BeginTooltip();
            text(format_text(
                "Cell {} is {} of texel ({}, {})", cell_text({x, y, chosen[2]}, layout.grid.rank),
                lane_names.at(index % 4), index / 4 % layout.width, index / 4 / layout.width));
            ImGui::EndTooltip();
            if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) cell_ = {x, y, chosen[2]};
        }
    }
    mark("texel cells", {box.low,
                         {box.low.x + static_cast<float>(xs.count) * side,
                          box.low.y + static_cast<float>(ys.count) * side}});
}

void TexelView::draw_texture(Box box, const TexelLayout& layout) {
    std::set<int64_t> texels = texels_read_;
    texels.insert(texel_);
    draw_text(box.cut_top(scaled(22)).low, {0, 0}, "The texture, and those texels in it",
              color::text);
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const float side = std::min(box.height(), 0.24F * box.width());
    const float scale = side / static_cast<float>(std::max(layout.width, layout.height));
    const auto box_of = [&](int64_t x, int64_t y, int64_t across, int64_t down) {
        const ImVec2 low{box.low.x + static_cast<float>(x) * scale,
                         box.low.y + static_cast<float>(y) * scale};
        return Box{low,
                   {low.x + std::max(scaled(3), static_cast<float>(across) * scale),
                    low.y + std::max(scaled(3), static_cast<float>(down) * scale)}};
    };
    const Box whole = box_of(0, 0, layout.width, layout.height);
    drawing.AddRectFilled(whole.low, whole.high, color::well);
    const auto draw_dot = [&](int64_t texel, ImU32 ink) {
        const Box dot = box_of(texel % layout.width, texel / layout.width, 1, 1);
        drawing.AddRectFilled(dot.low, dot.high, ink);
    };
    for (const int64_t texel : texels_read_) draw_dot(texel, color::accent);
    draw_dot(texel_, written_color);
    drawing.AddRect(whole.low, whole.high, color::line);
    box.cut_left(side + scaled(16));

    // Texels that are neighbors in the texture share a line.
    const ImVec2 pitch{scaled(118), scaled(46)};
    ImVec2 at{box.low.x - pitch.x, box.low.y};
    int64_t left = std::ssize(texels);
    for (const int64_t texel : texels) {
        const bool starts_line = texel != *texels.begin() && !texels.contains(texel - 1);
        at.x += pitch.x;
        if (starts_line || at.x + pitch.x - scaled(6) > box.high.x)
            at = {box.low.x, at.y + pitch.y};
        if (at.y + pitch.y > box.high.y)
            return draw_text({box.low.x, at.y}, {0, 0}, format_text("and {} more", left));
        draw_texel({at, {at.x + pitch.x - scaled(6), at.y + pitch.y - scaled(6)}}, layout, texel);
        --left;
    }
}

void TexelView::draw_texel(Box box, const TexelLayout& layout, int64_t texel) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    draw_text(box.cut_top(scaled(18)).low, {0, 0},
              format_text("({}, {})", texel % layout.width, texel / layout.width));
    const Box lanes = box;
    for (int64_t lane = 0; lane < 4; ++lane) {
        const int64_t index = 4 * texel + lane;
        const Box part = box.cut_left(lanes.width() / 4);
        drawing.AddRectFilled(part.low, {part.high.x - 1, part.high.y}, fill_of(index, layout));
        if (index >= layout.grid.cells()) continue;
        draw_text(part.middle(), {0.5, 0.5}, lane_names.at(lane),
                  traffic_.cells_read.contains(index) ? color::text : color::faint);
        if (!ImGui::IsWindowHovered() || !ImGui::IsMouseHoveringRect(part.low, part.high)) continue;
        hovered_ = index;
        ImGui::BeginTooltip();
        text("Cell " + cell_text(layout.cell_at(index), layout.grid.rank));
        ImGui::EndTooltip();
    }
    if (texel == texel_) drawing.AddRect(lanes.low, lanes.high, written_color, 0, 0, scaled(2));
}

}  // namespace runnel::viewer
