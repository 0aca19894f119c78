#include "runnel/sketch/shadertoy/folder.hpp"

#include <algorithm>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// The sources that are neither files nor Buffers A to D.
const std::vector<std::pair<std::string, ChannelKind>> plain_sources{
    {"cube_a", ChannelKind::cube_buffer},
    {"keyboard", ChannelKind::keyboard},
    {"webcam", ChannelKind::webcam},
    {"microphone", ChannelKind::microphone},
    {"none", ChannelKind::none}};
constexpr int folder_buffer_count = 4;

const FolderPass& buffer_pass(int buffer) {
    return folder_passes().at(static_cast<int>(ProjectPass::Kind::buffer_a) + buffer);
}

const std::string& name_of_kind(const std::vector<std::pair<std::string, ChannelKind>>& names,
                                ChannelKind kind) {
    return std::ranges::find(names, kind, &std::pair<std::string, ChannelKind>::second)->first;
}

/// With `keeps_lines`, text of several lines is written on as many.
std::string quoted_for_toml(std::string_view text, bool keeps_lines = false) {
    const bool has_lines = keeps_lines && text.find('\n') != std::string_view::npos;
    std::string escaped;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (letter == '\n') {
            escaped += has_lines ? "\n" : "\\n";
        } else if (byte < 0x20 || byte == 0x7f) {
            escaped += format_text("\\u{:04X}", int{byte});
        } else {
            if (letter == '"' || letter == '\\') escaped += '\\';
            escaped += letter;
        }
    }
    return has_lines ? format_text("\"\"\"\n{}\"\"\"", escaped) : format_text("\"{}\"", escaped);
}

/// The line that gives the buffers' order, unless that is from A to D.
std::string order_line(const ShaderProject& project) {
    std::vector<std::string> names;
    for (const ProjectPass& pass : project.passes) {
        const FolderPass& named = folder_pass(pass.kind);
        if (named.is_buffer()) names.push_back(quoted_for_toml(named.name));
    }
    return std::ranges::is_sorted(names) ? ""
                                         : format_text("order = [{}]\n", fmt::join(names, ", "));
}

}  // namespace

const std::vector<FolderPass>& folder_passes() {
    using Kind = ProjectPass::Kind;
    static const std::vector<FolderPass> passes{
        {Kind::image, "image", "Image"},          {Kind::buffer_a, "buffer_a", "Buffer A"},
        {Kind::buffer_b, "buffer_b", "Buffer B"}, {Kind::buffer_c, "buffer_c", "Buffer C"},
        {Kind::buffer_d, "buffer_d", "Buffer D"}, {Kind::cube_a, "cube_a", "Cube A"},
        {Kind::common, "common", "Common"},       {Kind::sound, "sound", "Sound"}};
    return passes;
}

const FolderPass& folder_pass(ProjectPass::Kind kind) {
    return *std::ranges::find(folder_passes(), kind, &FolderPass::kind);
}

const FolderPass* folder_pass_in(std::string_view file_name) {
    const auto found = std::ranges::find(folder_passes(), file_name, &FolderPass::file);
    return found == folder_passes().end() ? nullptr : &*found;
}

const ProjectPass* pass_of_kind(const ShaderProject& project, ProjectPass::Kind kind) {
    const auto found = std::ranges::find(project.passes, kind, &ProjectPass::kind);
    return found == project.passes.end() ? nullptr : &*found;
}

std::optional<ProjectPass::Kind> drawing_pass_of(const ProjectChannel& channel) {
    if (channel.kind == ChannelKind::buffer) return buffer_pass(channel.buffer).kind;
    if (channel.kind == ChannelKind::cube_buffer) return ProjectPass::Kind::cube_a;
    return std::nullopt;
}

std::string channel_key(size_t index) {
    return format_text("iChannel{}", index);
}

std::vector<std::string> named_sources() {
    std::vector<std::string> names;
    names.reserve(folder_buffer_count + plain_sources.size());
    for (int buffer = 0; buffer < folder_buffer_count; ++buffer)
        names.push_back(buffer_pass(buffer).name);
    for (const auto& [name, kind] : plain_sources) names.push_back(name);
    return names;
}

const std::vector<std::pair<std::string, ChannelKind>>& media_types() {
    static const std::vector<std::pair<std::string, ChannelKind>> types{
        {"picture", ChannelKind::picture},
        {"cubemap", ChannelKind::cube_map},
        {"volume", ChannelKind::volume},
        {"video", ChannelKind::video},
        {"audio", ChannelKind::audio}};
    return types;
}

bool is_media(ChannelKind kind) {
    return std::ranges::any_of(media_types(),
                               [&](const auto& type) { return type.second == kind; });
}

ProjectChannel default_channel(ChannelKind kind, std::string path) {
    using Filter = TextureSampling::Filter;
    ProjectChannel channel{.kind = kind, .path = std::move(path)};
    if (kind == ChannelKind::picture || kind == ChannelKind::volume)
        channel.sampling = {Filter::mipmap, true};
    if (kind == ChannelKind::keyboard) channel.sampling.filter = Filter::nearest;
    if (kind == ChannelKind::cube_map) {
        channel.sampling.filter = Filter::mipmap;
        channel.vflip = false;
    }
    return channel;
}

std::optional<ProjectChannel> channel_of_source(const std::string& source) {
    const std::string name = replace_all(lower_case(source), " ", "_");
    for (int buffer = 0; buffer < folder_buffer_count; ++buffer) {
        if (name == buffer_pass(buffer).name)
            return ProjectChannel{.kind = ChannelKind::buffer, .buffer = buffer};
    }
    for (const auto& [plain, kind] : plain_sources) {
        if (name == plain) return default_channel(kind);
    }
    const ChannelKind kind = media_kind_of(source);
    if (kind == ChannelKind::none) return std::nullopt;
    return default_channel(kind, source);
}

std::string source_of_channel(const ProjectChannel& channel) {
    if (is_media(channel.kind)) return channel.path;
    if (channel.kind == ChannelKind::buffer) return buffer_pass(channel.buffer).name;
    return name_of_kind(plain_sources, channel.kind);
}

std::vector<std::pair<std::string, std::string>> channel_entries(const ProjectChannel& channel) {
    std::vector<std::pair<std::string, std::string>> entries;
    const auto add_text = [&](const char* key, const std::string& value) {
        entries.emplace_back(key, quoted_for_toml(value));
    };
    add_text("source", source_of_channel(channel));
    if (is_media(channel.kind) && media_kind_of(channel.path) != channel.kind)
        add_text("type", name_of_kind(media_types(), channel.kind));
    const ProjectChannel usual = default_channel(channel.kind);
    if (channel.sampling.filter != usual.sampling.filter)
        add_text("filter", channel_filters.at(static_cast<size_t>(channel.sampling.filter)));
    if (channel.sampling.repeats != usual.sampling.repeats)
        add_text("wrap", channel_wraps.at(channel.sampling.repeats ? 1 : 0));
    if (channel.vflip != usual.vflip)
        entries.emplace_back("vflip", format_text("{}", channel.vflip));
    if (channel.srgb != usual.srgb) entries.emplace_back("srgb", format_text("{}", channel.srgb));
    return entries;
}

std::string channel_toml(const ProjectChannel& channel) {
    const auto entries = channel_entries(channel);
    if (entries.size() == 1) return entries.front().second;
    std::vector<std::string> pairs;
    pairs.reserve(entries.size());
    for (const auto& [key, value] : entries) pairs.push_back(format_text("{} = {}", key, value));
    return format_text("{{ {} }}", fmt::join(pairs, ", "));
}

std::string shader_manifest_text(const ShaderProject& project) {
    std::string text = format_text("format = {}\n", shader_folder_format);
    const auto add_text = [&](const char* key, const std::string& value) {
        if (!value.empty()) text += format_text("{} = {}\n", key, quoted_for_toml(value, true));
    };
    add_text("title", project.title);
    add_text("author", project.author);
    add_text("description", project.description);
    add_text("url", project.url);
    std::vector<std::string> tags = project.tags;
    for (std::string& tag : tags) tag = quoted_for_toml(tag);
    if (!tags.empty()) text += format_text("tags = [{}]\n", fmt::join(tags, ", "));
    text += order_line(project);
    for (const FolderPass& named : folder_passes()) {
        const ProjectPass* pass = pass_of_kind(project, named.kind);
        if (pass == nullptr || named.kind == ProjectPass::Kind::common) continue;
        std::string lines;
        for (size_t index = 0; index < pass->channels.size(); ++index) {
            const ProjectChannel& channel = pass->channels.at(index);
            if (channel.kind == ChannelKind::none) continue;
            lines += format_text("{} = {}\n", channel_key(index), channel_toml(channel));
        }
        if (!lines.empty()) text += format_text("\n[{}]\n{}", named.name, lines);
    }
    return text;
}

}  // namespace runnel
