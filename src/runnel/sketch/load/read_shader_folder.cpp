#include "runnel/sketch/load/read_shader_folder.hpp"

#include <algorithm>
#include <filesystem>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/shadertoy/folder.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"

namespace runnel {
namespace {

constexpr int64_t max_shader_side = 1 << 16;

std::string path_of_pass(const std::string& manifest, const FolderPass& pass) {
    return std::filesystem::path(manifest).replace_filename(pass.file());
}

/// As `TomlValue::choice`, in either case.
size_t choice_in_any_case(TomlValue value, const std::vector<std::string>& options) {
    value.text_value = lower_case(value.text());
    return value.choice(options);
}

ProjectChannel read_channel_source(const TomlValue& source, const TomlValue* type) {
    if (type != nullptr) {
        std::vector<std::string> names;
        for (const auto& [name, kind] : media_types()) names.push_back(name);
        return default_channel(media_types()[choice_in_any_case(*type, names)].second,
                               source.text());
    }
    if (const auto channel = channel_of_source(source.text())) return *channel;
    if (source.text().find('.') == std::string::npos)
        source.reject(unknown("source", source.text(), named_sources()));
    source.reject(format_text(
        "'{}' has no extension of a picture, volume, video or sound; if it is one, add a key such "
        "as type = \"video\"",
        source.text()));
}

ProjectChannel read_folder_channel(const TomlValue& entry) {
    if (entry.type == TomlValue::Type::text) return read_channel_source(entry, nullptr);
    if (entry.type != TomlValue::Type::table) {
        entry.reject(
            format_text("'{}' must be a source in quotes, such as \"buffer_a\" or \"wood.jpg\", or "
                        "a table such "
                        "as {{ source = \"wood.jpg\", wrap = \"clamp\" }}",
                        entry.name));
    }
    entry.allow_only({"source", "type", "filter", "wrap", "vflip", "srgb"});
    ProjectChannel channel = read_channel_source(entry.at("source"), entry.find("type"));
    if (const TomlValue* filter = entry.find("filter")) {
        channel.sampling.filter =
            static_cast<TextureSampling::Filter>(choice_in_any_case(*filter, channel_filters));
    }
    if (const TomlValue* wrap = entry.find("wrap"))
        channel.sampling.repeats = choice_in_any_case(*wrap, channel_wraps) == 1;
    if (const TomlValue* vflip = entry.find("vflip")) channel.vflip = vflip->flag();
    if (const TomlValue* srgb = entry.find("srgb")) channel.srgb = srgb->flag();
    return channel;
}

void read_folder_channels(const TomlValue& table, ProjectPass& pass) {
    if (pass.kind == ProjectPass::Kind::common)
        table.reject("Common has no channels of its own; bind them in each pass that reads them");
    table.allow_only({channel_key(0), channel_key(1), channel_key(2), channel_key(3)});
    for (size_t index = 0; index < pass.channels.size(); ++index) {
        const TomlValue* entry = table.find(channel_key(index));
        if (entry == nullptr) continue;
        const ProjectChannel& channel = pass.channels.at(index) = read_folder_channel(*entry);
        const auto path = std::filesystem::path(channel.path).lexically_normal();
        if (!path.empty() && *path.begin() == "..") {
            entry->reject(
                format_text("{} lies outside the shader's folder; copy it in", channel.path));
        }
    }
}

/// Puts the buffers that `order` names before the others.
void order_folder_buffers(const TomlValue& order, std::vector<ProjectPass>& passes) {
    std::vector<std::string> buffers;
    for (const FolderPass& pass : folder_passes()) {
        if (pass.is_buffer()) buffers.push_back(pass.name);
    }
    std::vector<std::string> names;
    for (const TomlValue& entry : order.list()) {
        const std::string& name = buffers[choice_in_any_case(entry, buffers)];
        if (std::ranges::count(names, name) > 0)
            entry.reject(format_text("'order' has {} twice; a buffer runs once a frame", name));
        names.push_back(name);
    }
    std::ranges::stable_sort(passes, {}, [&](const ProjectPass& pass) {
        return std::ranges::find(names, folder_pass(pass.kind).name) - names.begin();
    });
}

/// As in a lone shader, a channel that Image reads and that holds nothing is a field for `--in`.
void open_empty_channels(const ShaderProject& project, Sketch& sketch) {
    const ProjectPass& image = *pass_of_kind(project, ProjectPass::Kind::image);
    auto& pass =
        std::get<ShadertoyPassSpec>(require_named(sketch.step, shadertoy_image, "pass").body);
    for (size_t index = 0; index < image.channels.size(); ++index) {
        const std::string name = channel_key(index);
        if (image.channels.at(index).kind != ChannelKind::none || !mentions_name(pass.code, name))
            continue;
        const Formula width = add_size_param(sketch, name + "_width", 0);
        const Formula height = add_size_param(sketch, name + "_height", 0);
        add_shadertoy_field(sketch, name, {height, width}).note_if_not_given =
            format_text("{} reads {}, which is empty; give it a source under [image] in {}",
                        image.origin.file, name, project.path);
        pass.channels.at(index) = {name, default_channel(ChannelKind::picture).sampling};
    }
}

void check_folder_keys(const TomlValue& root) {
    const TomlValue* format = root.find("format");
    if (format == nullptr) {
        root.reject(format_text("a {} starts with the line: format = {}", shader_manifest_name,
                                shader_folder_format));
    }
    if (format->number() != shader_folder_format) {
        format->reject(format_text("this Runnel reads shader format {}, not {}",
                                   shader_folder_format, format->number()));
    }
    for (const TomlValue& entry : root.table()) {
        if (lower_case(entry.name).starts_with("ichannel"))
            entry.reject(format_text("put {} under its pass, such as [image]", entry.name));
    }
    root.allow_only(concatenated(
        {"format", "title", "author", "description", "url", "tags", "width", "height", "order"},
        names_of(folder_passes())));
}

}  // namespace

std::optional<ShaderFolder> read_shader_folder(const std::string& path, const FileReader& read) {
    ShaderFolder folder;
    ShaderProject& project = folder.project;
    // The code is read first, so that the editor has it whatever is wrong with the manifest.
    for (const FolderPass& pass : folder_passes()) {
        const std::string file = path_of_pass(path, pass);
        if (std::optional<std::string> code = read(file))
            project.passes.push_back({pass.kind, std::move(*code), {file, 1}});
    }
    const TomlValue root = parse_toml(read(path).value_or(""), path);
    if (root.find("fields") != nullptr || root.find("equations") != nullptr) return std::nullopt;
    check_folder_keys(root);
    project.path = path;
    project.title = root.text_or_empty("title");
    project.author = root.text_or_empty("author");
    project.description = root.text_or_empty("description");
    project.url = root.text_or_empty("url");
    if (const TomlValue* tags = root.find("tags")) project.tags = tags->texts();
    for (const char* side : {"width", "height"}) {
        const TomlValue* pixels = root.find(side);
        if (pixels == nullptr) continue;
        if (!as_integer(pixels->number(), 1, max_shader_side)) {
            pixels->reject(
                format_text("'{}' must be a whole number from 1 to {}", side, max_shader_side));
        }
        folder.size[side] = pixels->number();
    }
    if (pass_of_kind(project, ProjectPass::Kind::image) == nullptr)
        root.reject("a shader folder needs the file image.glsl, with the Image pass");
    for (const FolderPass& pass : folder_passes()) {
        const TomlValue* table = root.find(pass.name);
        if (table == nullptr) continue;
        const auto found = std::ranges::find(project.passes, pass.kind, &ProjectPass::kind);
        if (found == project.passes.end()) {
            table->reject(format_text("there is no {}; create it, or remove [{}]",
                                      path_of_pass(path, pass), pass.name));
        }
        read_folder_channels(*table, *found);
    }
    for (const ProjectPass& pass : project.passes) {
        if (pass.code.starts_with("\xFF\xFE") || pass.code.starts_with("\xFE\xFF"))
            throw_input_error(pass.origin, "the file is UTF-16; save it as UTF-8");
    }
    if (const TomlValue* order = root.find("order")) order_folder_buffers(*order, project.passes);
    return folder;
}

Sketch sketch_of_folder(const ShaderFolder& folder, const std::string& path,
                        const FileReader& read) {
    // Every pass has Common already. Other tools need it included, so an include of it is empty.
    const std::string common = path_of_pass(path, folder_pass(ProjectPass::Kind::common));
    const FileReader read_once = [&](const std::string& file) {
        return file == common && read(file) ? std::optional<std::string>("") : read(file);
    };
    Sketch sketch =
        sketch_of_project(folder.project, std::filesystem::path(path).parent_path(), read_once);
    open_empty_channels(folder.project, sketch);
    if (folder.project.title.empty())
        sketch.title = std::filesystem::absolute(path).lexically_normal().parent_path().filename();
    for (const auto& [side, pixels] : folder.size)
        require_named(sketch.params, side, "param").default_value = pixels;
    return sketch;
}

}  // namespace runnel
