#include "runnel/sketch/toy.hpp"

#include <algorithm>
#include <filesystem>

#include "runnel/compute/tokens.hpp"
#include "runnel/sketch/named.hpp"

namespace runnel {
namespace {

std::string extension_of(const std::string& path) {
    return lower_case(std::filesystem::path(path).extension().string());
}

Formula add_size(Sketch& sketch, const std::string& name, double value) {
    sketch.params.push_back({.name = name,
                             .type = ParamType::integer,
                             .default_value = value,
                             .min = std::min(value, 1.0),
                             .doc = "In pixels",
                             .hidden = value == 0});
    return Formula::parse(name);
}

/// A lone file does not say what its channels hold, so each is a field that `--in` can fill.
void add_open_channels(Sketch& sketch, const std::string& path) {
    PassSpec& pass = sketch.step.back();
    for (size_t index = 0; index < pass.channels.size(); ++index) {
        const std::string name = format_text("iChannel{}", index);
        if (!mentions_name(pass.code, name)) continue;
        const Formula width = add_size(sketch, name + "_width", 0);
        const Formula height = add_size(sketch, name + "_height", 0);
        add_toy_field(sketch, name, {height, width}).note_if_not_given = format_text(
            "{0} reads {1}, whose media is missing, so it is black. Give it a picture with "
            "--in {1}=FILE",
            path, name);
        pass.channels[index] = {name, {gl::Sampling::Filter::mipmap, true}};
    }
}

Sketch read_lone_shader(const std::string& path, const FileReader& read) {
    SourceText code = expand_includes(read(path).value_or(""), {path, 1}, read);
    const bool has_sound = mentions_name(code, "mainSound");
    if (!mentions_name(code, "mainImage")) {
        if (has_sound) refuse("{}: sound shaders are unsupported", path);
        if (mentions_name(code, "mainCubemap")) refuse("{}: cube maps are unsupported", path);
        refuse(
            "{} is not a sketch: a Shadertoy shader has a mainImage, and other GLSL needs a folder "
            "with a sketch.toml",
            path);
    }
    Sketch sketch = empty_toy(path);
    if (has_sound) sketch.notes.push_back(path + ": sound is unsupported, so mainSound is not run");
    add_toy_pass(sketch, toy_image, std::move(code), {path, 1});
    add_open_channels(sketch, path);
    return sketch;
}

}  // namespace

bool has_toy_extension(const std::string& path) {
    const std::string extension = extension_of(path);
    return !extension.empty() && listed(".glsl .frag .json", extension);
}

bool mentions_name(const SourceText& code, std::string_view name) {
    return std::ranges::count(tokenize(code), name, &Token::text) > 0;
}

Sketch empty_toy(const std::string& path) {
    Sketch sketch{.title = std::filesystem::path(path).stem(), .is_toy = true};
    add_size(sketch, "width", 640);
    add_size(sketch, "height", 360);
    for (const char* name : toy_mouse) {
        sketch.params.push_back({.name = name, .doc = "A component of iMouse", .hidden = true});
    }
    sketch.view = {.field = toy_image, .colormap = std::string(rgb_colours)};
    return sketch;
}

FieldSpec& add_toy_field(Sketch& sketch, const std::string& name, std::vector<Formula> shape,
                         std::string_view type) {
    return sketch.fields.emplace_back(
        FieldSpec{name, {sketch.title, 1}, cell_type_named(type).value(), std::move(shape)});
}

PassSpec& add_toy_pass(Sketch& sketch, const std::string& field, SourceText code, Origin origin) {
    add_toy_field(sketch, field, {Formula::parse("height"), Formula::parse("width")});
    return sketch.step.emplace_back(PassSpec{.kind = PassKind::toy,
                                             .name = field,
                                             .origin = std::move(origin),
                                             .code = std::move(code),
                                             .writes = {field}});
}

Sketch read_toy(const std::string& path, const FileReader& read) {
    return extension_of(path) == ".json" ? read_toy_export(path, read)
                                         : read_lone_shader(path, read);
}

}  // namespace runnel
