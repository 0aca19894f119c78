#include "runnel/sketch/shadertoy/shadertoy.hpp"

#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

/// A lone file does not say what its channels hold, so each is a field that `--in` can fill.
void add_open_channels(Sketch& sketch, ShadertoyPassSpec& pass, const std::string& path) {
    for (size_t index = 0; index < pass.channels.size(); ++index) {
        const std::string name = format_text("iChannel{}", index);
        if (!mentions_name(pass.code, name)) continue;
        const Formula width = add_size_param(sketch, name + "_width", 0);
        const Formula height = add_size_param(sketch, name + "_height", 0);
        add_shadertoy_field(sketch, name, {height, width}).note_if_not_given = format_text(
            "{0} reads {1}, whose media is missing, so it is black. Give it a picture with "
            "--in {1}=FILE",
            path, name);
        pass.channels[index] = {name, {TextureSampling::Filter::mipmap, true}};
    }
}

}  // namespace

Sketch read_lone_shader(const std::string& path, const FileReader& read) {
    const SourceText code = shadertoy_lines(read(path).value_or(""), {path, 1}, read);
    const bool has_sound = mentions_name(code, "mainSound");
    if (!mentions_name(code, "mainImage")) {
        if (has_sound) throw_input_error("{}: sound shaders are unsupported", path);
        if (mentions_name(code, "mainCubemap"))
            throw_input_error("{}: cube maps are unsupported", path);
        throw_input_error(
            "{} is not a sketch: a Shadertoy shader has a mainImage, and other GLSL needs a folder "
            "with a sketch.toml",
            path);
    }
    Sketch sketch = empty_shadertoy(path);
    if (has_sound) sketch.notes.push_back(path + ": sound is unsupported, so mainSound is not run");
    ShadertoyPassSpec& pass =
        add_shadertoy_pass(sketch, shadertoy_image, shadertoy_program(code, {path, 1}), {path, 1});
    add_open_channels(sketch, pass, path);
    return sketch;
}

}  // namespace runnel
