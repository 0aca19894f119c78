#include "viewer/panels/gallery.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "runnel/compute/transfer.hpp"
#include "runnel/io/pictures/picture.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "viewer/ui/file_dialog.hpp"
#include "viewer/ui/files.hpp"

namespace runnel::viewer {
namespace {

HostArray pixels_of(std::string_view jpeg) {
    std::istringstream input{std::string(jpeg)};
    const HostArray picture = read_jpeg(input, {}).array;
    HostArray pixels(DType::uint32, {picture.shape()[0], picture.shape()[1]});
    const float* sample = picture.values<float>().data();
    for (uint32_t& pixel : pixels.values<uint32_t>()) {
        pixel = ImGui::ColorConvertFloat4ToU32({sample[0], sample[1], sample[2], 1});
        sample += 3;
    }
    return pixels;
}

}  // namespace

Gallery::Gallery(Device& device) {
    for (const std::string& name : builtin_sketch_names()) {
        add(name, load_builtin_sketch(name));
        const auto preview = embedded_files().find(name + ".jpg");
        if (preview == embedded_files().end()) continue;
        entries_.back().preview.set(device, upload(device, pixels_of(preview->second)), true);
    }
}

void Gallery::add(const std::string& source, const Sketch& sketch) {
    const auto known = std::ranges::find(entries_, source, &Entry::source);
    Entry& entry = known != entries_.end() ? *known : entries_.emplace_back(Entry{source});
    entry.file = sketch.source;
    entry.title = sketch.title;
    entry.description = sketch.description;
}

std::string Gallery::name_for(const std::string& path) const {
    std::error_code ignored;
    for (const Entry& entry : entries_) {
        const bool is_on_disk = entry.file.starts_with('/');
        if (is_on_disk && (std::filesystem::equivalent(path, entry.source, ignored) ||
                           std::filesystem::equivalent(path, entry.file, ignored)))
            return entry.source;
    }
    return path;
}

const std::string& Gallery::neighbor(const std::string& current, int places) const {
    const auto index = std::ranges::find(entries_, current, &Entry::source) - entries_.begin();
    return entries_[(index + std::ssize(entries_) + places) % std::ssize(entries_)].source;
}

bool Gallery::draw_card(const Entry& entry, bool current) {
    const bool pressed =
        ImGui::InvisibleButton(entry.source.c_str(), {shared_width(1), scaled(50)});
    mark("sketch:" + entry.source);
    const Box card{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    if (current || ImGui::IsItemHovered())
        drawing.AddRectFilled(card.low, card.high, current ? color::chosen : color::raised,
                              scaled(4));
    if (!current) tooltip(entry.description.empty() ? entry.source : entry.description);

    Box rest = card.inset(scaled(3));
    const Box preview = rest.cut_left(rest.height());
    drawing.AddRectFilled(preview.low, preview.high, margin_color);
    draw_text(preview.middle(), {0.5, 0.5}, "{ }");
    entry.preview.draw(preview);
    const ImVec2 start{rest.low.x + scaled(9), rest.middle().y};
    const std::string name = short_name_of(entry.source);
    const float width = rest.high.x - start.x;
    draw_text(start, {0, 1}, elided(entry.title.empty() ? name : entry.title, width), color::text);
    // Without a title, the name has the first line and the sketch's place the second.
    draw_text(
        {start.x, start.y + scaled(1)}, {0, 0},
        entry.title.empty() || entry.title == name
            ? elided(abbreviate_home(std::filesystem::path(entry.file).parent_path()), width, true)
            : elided(name, width));
    return pressed;
}

std::optional<std::string> Gallery::draw(const std::string& current,
                                         const std::function<void()>& new_sketch,
                                         const std::function<void()>& new_shader) {
    heading("Sketches");
    const float half = shared_width(2);
    if (button("New sketch", "Start a simulation in the current folder, and edit it", half))
        new_sketch();
    ImGui::SameLine();
    if (button("New shader", "Start a shader in the current folder, and edit it", half))
        new_shader();
    std::optional<std::string> wanted;
    ImGui::SetNextItemWidth(shared_width(1));
    if (auto path = text_field("open", "", "Type a path, or drop a file"))
        wanted = name_for(expand_home(*path));
    tooltip("A sketch or a Shadertoy shader opens. A data file goes into the field that is shown.");
    ImGui::BeginChild("cards");
    for (const Entry& entry : entries_) {
        if (draw_card(entry, entry.source == current)) wanted = entry.source;
        if (entry.source == current && std::exchange(scrolled_to_, current) != current)
            ImGui::SetScrollHereY();
    }
    ImGui::EndChild();
    mark("gallery");
    return wanted;
}

}  // namespace runnel::viewer
