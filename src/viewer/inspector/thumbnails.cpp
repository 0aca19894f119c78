#include "viewer/inspector/thumbnails.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/levels.hpp"
#include "runnel/render/view.hpp"

namespace runnel::viewer {
namespace {

constexpr float thumbnail_side = 64;
/// A picture is at most this much longer one way than the other.
constexpr double max_aspect = 4;

/// The range of all the cells, and not only of the slice that is drawn. A color's is over its
/// channels.
ValueRange range_of_all(Device& device, SketchRun& simulation, const ViewState& view) {
    const GridArray cells = view.cells(simulation);
    const Array values = view.shows_rgb() ? unpack(device, cells.values) : cells.values;
    const int components = view.shows_rgb() ? 1 : cells.components;
    return range_of(device,
                    CellSource(device, values, components, 0, values.size() / components,
                               view.settings.component),
                    {});
}

/// The range with as many digits as fit the width.
std::string range_text(const ValueRange& range, bool is_whole, float width) {
    std::string words;
    for (int digits = is_whole ? 10 : 3; digits > 0; --digits) {
        words = format_text("{:.{}g}", range[0], digits);
        if (range[1] != range[0]) words += format_text(" to {:.{}g}", range[1], digits);
        if (ImGui::CalcTextSize(words.c_str()).x <= width) break;
    }
    return words;
}

}  // namespace

std::vector<std::string> inspected_fields(const Sketch& sketch) {
    std::vector<std::string> names;
    for (const FieldSpec& field : sketch.fields) {
        if (!field.is_scratch) names.push_back(field.name);
    }
    return names;
}

void show_for_inspection(ViewState& view, const SketchRun& simulation, const std::string& field) {
    view.show(simulation, field);
    view.paints = false;
    if (!view.field.type.is_array) return;
    view.settings.component = 0;
    view.arrows = view.settings.curve = false;
}

void Thumbnails::refresh(Device& device, Player& player, const std::string& field,
                         Thumbnail& thumbnail) {
    SketchRun& simulation = player.simulation();
    thumbnail.version = player.version();
    thumbnail.aspect = 0;
    ViewState view(simulation);
    show_for_inspection(view, simulation, field);
    if (std::ranges::min(view.size) == 0) return;
    ViewSettings settings = view.settings;
    settings.volume = settings.curve = settings.color_function = false;
    settings.markers = view.particles;
    thumbnail.is_rgb = view.shows_rgb();
    thumbnail.range =
        view.particles ? ValueRange{NAN, NAN} : range_of_all(device, simulation, view);
    if (!view.particles && !view.shows_rgb()) settings.range = thumbnail.range;
    const double cells_aspect =
        static_cast<double>(view.size[0]) / static_cast<double>(view.size[1]);
    const double aspect = view.particles ? 1 : std::clamp(cells_aspect, 1 / max_aspect, max_aspect);
    const double side = scaled(thumbnail_side) * ImGui::GetIO().DisplayFramebufferScale.x;
    settings.width = std::max(1, static_cast<int>(side * std::min(1.0, aspect)));
    settings.height = std::max(1, static_cast<int>(side / std::max(1.0, aspect)));
    if (!view.particles) settings.region = CellRegion{{}, {view.size[0], view.size[1]}};
    const Picture picture = draw_named_field(device, simulation, field, settings);
    thumbnail.picture.set(device, picture.pixels, false);
    thumbnail.aspect = static_cast<float>(aspect);
}

void Thumbnails::draw_card(const Box& card, const FieldSpec& field, const Thumbnail& thumbnail) {
    Box rest = card.inset(scaled(4));
    const Box frame = rest.cut_left(rest.height());
    ImGui::GetWindowDrawList()->AddRectFilled(frame.low, frame.high, color::well);
    if (thumbnail.aspect > 0) {
        const ImVec2 middle = frame.middle();
        const ImVec2 half{frame.width() / 2 * std::min(1.0F, thumbnail.aspect),
                          frame.height() / 2 / std::max(1.0F, thumbnail.aspect)};
        const Box box{{middle.x - half.x, middle.y - half.y},
                      {middle.x + half.x, middle.y + half.y}};
        thumbnail.picture.draw(box);
        mark("thumbnail picture:" + field.name, box);
    }
    rest.cut_left(scaled(8));
    const auto line = [&](const std::string& words, ImU32 ink) {
        draw_text(rest.cut_top(scaled(20)).low, {0, 0}, elided(words, rest.width()), ink);
    };
    line(field.name, color::text);
    const bool is_ranged = thumbnail.aspect > 0 && !std::isnan(thumbnail.range[0]);
    const char* part = field.type.is_array                        ? ", item 0"
                       : as_real_parts(field.type).components > 1 ? ", length"
                                                                  : "";
    line(field.type.glsl + (is_ranged && !thumbnail.is_rgb ? part : ""), color::faint);
    if (is_ranged)
        line(range_text(thumbnail.range, is_integer(field.type.dtype), rest.width()), color::faint);
}

std::optional<Thumbnails::Pick> Thumbnails::draw(ViewerContext& context, Player& player,
                                                 const std::array<std::string, 2>& shown) {
    const std::vector<std::string> fields = inspected_fields(player.sketch());
    std::erase_if(thumbnails_,
                  [&](const auto& entry) { return std::ranges::count(fields, entry.first) == 0; });
    heading("Fields");
    std::optional<Pick> pick;
    const std::string* oldest = nullptr;
    for (const std::string& name : fields) {
        const FieldSpec& field = require_named(player.sketch().fields, name, "field");
        const Thumbnail& thumbnail = thumbnails_[name];
        ImGui::InvisibleButton(
            name.c_str(), {ImGui::GetContentRegionAvail().x, scaled(thumbnail_side + 8)},
            ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
        mark("thumbnail:" + name);
        if (!ImGui::IsItemVisible()) continue;
        for (const size_t side : {0, 1}) {
            if (ImGui::IsItemClicked(static_cast<ImGuiMouseButton>(side))) pick = {name, side};
        }
        tooltip(format_text("{}{}Click to show it on the left, or right-click for the right",
                            field.doc, field.doc.empty() ? "" : "\n"));
        const Box card{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
        if (name == shown[0] || name == shown[1] || ImGui::IsItemHovered()) {
            ImGui::GetWindowDrawList()->AddRectFilled(
                card.low, card.high, name == shown[0] ? color::chosen : color::raised, scaled(4));
        }
        draw_card(card, field, thumbnail);
        if (thumbnail.version != player.version() &&
            (oldest == nullptr || thumbnail.version < thumbnails_[*oldest].version))
            oldest = &name;
    }
    // A picture's range waits for the device, so only one is drawn in each frame.
    if (oldest != nullptr) {
        context.later([this, &context, &player, name = *oldest] {
            if (find_named(player.sketch().fields, name) != nullptr)
                refresh(context.device, player, name, thumbnails_[name]);
        });
    }
    return pick;
}

}  // namespace runnel::viewer
