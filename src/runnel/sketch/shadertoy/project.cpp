#include "runnel/sketch/shadertoy/project.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/shadertoy/project_channels.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"

namespace runnel {
namespace {

/// -1 unless the pass is one of Buffers A to D.
int buffer_index_of(const ProjectPass& pass) {
    using Kind = ProjectPass::Kind;
    if (pass.kind < Kind::buffer_a || pass.kind > Kind::buffer_d) return -1;
    return static_cast<int>(pass.kind) - static_cast<int>(Kind::buffer_a);
}

/// Turns a Cube pass into an ordinary one, which draws all six faces in one frame; see
/// sketch/codegen/shadertoy.glsl.
void call_main_cubemap(SourceText& lines, const Origin& origin) {
    const std::vector<Token> tokens = tokenize(lines);
    const auto entry = std::ranges::find(tokens, "mainCubemap", &Token::text);
    if (entry == tokens.end()) {
        throw_input_error(
            origin, "a Cube pass needs void mainCubemap(out vec4, in vec2, in vec3, in vec3)");
    }
    TokenEdits edits;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "gl_FragCoord") edits[at] = "rn_face_coord()";
        if (tokens[at] == "mainImage") edits[at] = "rn_own_mainImage";
    }
    apply_edits(lines, tokens, edits);
    SourceLine call = lines[entry->line];
    call.code =
        "void mainImage(out vec4 rn_out, in vec2 rn_at) { "
        "mainCubemap(rn_out, rn_face_coord().xy, vec3(0), rn_cube_ray()); }";
    lines.push_back(std::move(call));
}

class ProjectBuilder {
public:
    ProjectBuilder(const ShaderProject& project, const std::string& folder, const FileReader& read)
        : project_(project),
          read_(read),
          sketch_(empty_shadertoy(project.path)),
          binder_(sketch_, folder, read) {}

    Sketch build() {
        using Kind = ProjectPass::Kind;
        if (!project_.title.empty()) sketch_.title = project_.title;
        sketch_.description = project_.description;
        sketch_.notes = project_.notes;
        if (find(Kind::sound) != nullptr) {
            sketch_.notes.push_back(project_.path +
                                    ": sound is unsupported, so the Sound pass is left out");
        }
        const ProjectPass* image = find(Kind::image);
        if (image == nullptr) throw_input_error("{} has no Image pass", project_.path);
        if (const ProjectPass* common = find(Kind::common))
            common_ = shadertoy_lines(common->code, common->origin, read_);
        for (const ProjectPass& pass : project_.passes) {
            if (buffer_index_of(pass) >= 0) add_pass(pass, buffer_field(buffer_index_of(pass)));
        }
        if (const ProjectPass* cube = find(Kind::cube_a)) add_pass(*cube, shadertoy_cube);
        add_pass(*image, shadertoy_image);
        for (PassSpec& pass : sketch_.step)
            add_undrawn_buffers(std::get<ShadertoyPassSpec>(pass.body));
        return std::move(sketch_);
    }

private:
    const ProjectPass* find(ProjectPass::Kind kind) const {
        const auto found = std::ranges::find(project_.passes, kind, &ProjectPass::kind);
        return found == project_.passes.end() ? nullptr : &*found;
    }

    void add_pass(const ProjectPass& pass, const std::string& field) {
        const bool is_cube = pass.kind == ProjectPass::Kind::cube_a;
        SourceText code = common_;
        std::ranges::move(shadertoy_lines(pass.code, pass.origin, read_), std::back_inserter(code));
        if (is_cube) call_main_cubemap(code, pass.origin);
        code = shadertoy_program(code, pass.origin);
        std::array<Channel, 4> channels;
        for (size_t index = 0; index < channels.size(); ++index)
            channels[index] = binder_.bind(pass.channels[index], index, code, pass.origin);
        ShadertoyPassSpec& added = add_shadertoy_pass(sketch_, field, std::move(code), pass.origin);
        added.channels = channels;
        added.is_cube = is_cube;
        if (is_cube)
            require_named(sketch_.fields, field, "field").shape = cube_field_shape(sketch_);
    }

    /// A buffer that has no pass stays at zero, as on the site.
    void add_undrawn_buffers(ShadertoyPassSpec& pass) {
        for (size_t index = 0; index < pass.channels.size(); ++index) {
            Channel& channel = pass.channels[index];
            if (channel.field.empty() || find_named(sketch_.fields, channel.field) != nullptr)
                continue;
            if (!mentions_name(pass.code, format_text("iChannel{}", index))) {
                channel = {};
                continue;
            }
            std::vector<Formula> shape =
                channel.is_cube ? cube_field_shape(sketch_)
                                : require_named(sketch_.fields, shadertoy_image, "field").shape;
            add_shadertoy_field(sketch_, channel.field, std::move(shape)).note_if_not_given =
                format_text("{}: no pass draws {}, so it stays at zero", project_.path,
                            channel.field);
        }
    }

    const ShaderProject& project_;
    const FileReader& read_;
    Sketch sketch_;
    ChannelBinder binder_;
    SourceText common_;
};

}  // namespace

Sketch sketch_of_project(const ShaderProject& project, const std::string& folder,
                         const FileReader& read) {
    return ProjectBuilder(project, folder, read).build();
}

}  // namespace runnel
