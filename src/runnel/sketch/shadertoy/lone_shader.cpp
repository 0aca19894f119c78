// A shader in one file. It does not say what its samplers hold, so their names decide.
#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/shadertoy/dialect.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"
#include "runnel/sketch/shadertoy/stand_ins.hpp"
#include "runnel/sketch/shadertoy/uniform_param.hpp"

namespace runnel {
namespace {

using SamplerFilter = TextureSampling::Filter;

/// The fields of a shader that reads its last frame: what it draws, and that rounded to bytes.
constexpr const char* drawn_field = "drawn";
constexpr const char* backbuffer_field = "backbuffer";

/// glslsandbox gives the last frame to a sampler of any name. These are the names that ask for it.
bool is_backbuffer_name(const std::string& name) {
    const std::string lower = lower_case(name.starts_with("u_") ? name.substr(2) : name);
    return listed("backbuffer back_buffer backbuf back bb buf renderbuffer lastframe prevframe",
                  lower);
}

/// A pass that glslViewer and glslCanvas make by compiling the file again with a macro defined.
struct MacroBuffer {
    /// Its sampler and its field.
    std::string name;
    std::string macro;
    bool repeats;
};

/// In the order in which they run.
std::vector<MacroBuffer> macro_buffers(const SourceText& lines) {
    const std::vector<Token> tokens = tokenize(lines);
    std::vector<MacroBuffer> buffers;
    for (const bool is_double : {false, true}) {
        const std::string stem = is_double ? "DOUBLE_BUFFER_" : "BUFFER_";
        std::set<int64_t> numbers;
        for (const Token& token : tokens) {
            if (!token.in_directive || !token.text.starts_with(stem)) continue;
            if (const auto number = as_integer(parse_number(token.text.substr(stem.size())), 0, 99))
                numbers.insert(*number);
        }
        for (const int64_t number : numbers) {
            const std::string name =
                format_text("{}{}", is_double ? "u_doubleBuffer" : "u_buffer", number);
            if (std::ranges::count(tokens, name, &Token::text) > 0)
                buffers.push_back({name, stem + std::to_string(number), is_double});
        }
    }
    return buffers;
}

/// The shape that a buffer's comment asks for: a size as in "256x256", or a share of the picture's.
std::optional<std::vector<Formula>> commented_shape(const std::string& comment) {
    const std::vector<std::string_view> words = split(comment, ' ');
    if (words.empty()) return std::nullopt;
    const std::vector<std::string_view> sides = split(words[0], 'x');
    if (sides.size() == 2) {
        const auto width = as_integer(parse_number(sides[0]), 1, INT32_MAX);
        const auto height = as_integer(parse_number(sides[1]), 1, INT32_MAX);
        if (!width || !height) return std::nullopt;
        return std::vector<Formula>{static_cast<double>(*height), static_cast<double>(*width)};
    }
    const std::optional<double> share = parse_number(words[0]);
    if (!share || !(*share > 0 && *share <= 16)) return std::nullopt;
    const auto side = [&](const char* name) {
        return Formula::parse(format_text("max(1, floor({} * {}))", name, *share));
    };
    return std::vector{side("height"), side("width")};
}

class LoneShaderReader {
public:
    LoneShaderReader(const std::string& path, SourceText lines, const FileReader& read)
        : origin_{path, 1},
          read_(read),
          lines_(std::move(lines)),
          buffers_(macro_buffers(lines_)),
          sketch_(empty_shadertoy(path)) {}

    Sketch read() {
        for (const MacroBuffer& buffer : buffers_) {
            SourceText lines = lines_;
            lines.insert(lines.begin(), {"#define " + buffer.macro + " 1", origin_});
            SourceText code = shadertoy_program(lines, origin_);
            const Channels channels = take_samplers(code);
            add_pass(buffer.name, std::move(code), channels);
        }
        SourceText code = shadertoy_program(lines_, origin_);
        const bool has_main = mentions_name(code, own_main);
        const Channels channels = take_samplers(code);
        add_pass(has_backbuffer_ ? drawn_field : shadertoy_image, std::move(code), channels);
        if (has_backbuffer_) {
            add_copy(drawn_field, backbuffer_field);
            add_copy(backbuffer_field, shadertoy_image);
        }
        for (const auto& [name, shape] : buffer_shapes_)
            require_named(sketch_.fields, name, "field").shape = shape;
        // A drag then moves the view.
        if (has_main && !mentions_name(lines_, "iMouse")) sketch_.controls.mouse_params.clear();
        return std::move(sketch_);
    }

private:
    using Channels = std::array<Channel, 4>;

    void add_pass(const std::string& field, SourceText code, const Channels& channels) {
        add_shadertoy_pass(sketch_, field, std::move(code), origin_).channels = channels;
    }

    void add_copy(const std::string& from, const std::string& to) {
        add_pass(to, shadertoy_program(engine_text("sketch/shadertoy/backbuffer.glsl"), origin_),
                 {Channel{from, {SamplerFilter::nearest, false}}});
    }

    /// Renames the samplers that the pass reads to channels, and returns what those hold.
    Channels take_samplers(SourceText& code) {
        ShaderInterface interface(code);
        Channels channels;
        for (size_t index = 0; index < channels.size(); ++index) {
            const std::string name = format_text("iChannel{}", index);
            if (!interface.uses(name)) continue;
            const InterfaceVariable* declared = find_named(interface.variables(), name);
            channels[index] =
                declared != nullptr ? channel_of(interface, *declared) : open_channel(name, "");
            channels[index].sampling.filter = SamplerFilter::mipmap;
        }
        for (const InterfaceVariable& sampler : interface.variables()) {
            if (!listed("sampler2D sampler3D samplerCube", sampler.type) || sampler.is_array ||
                listed("iChannel0 iChannel1 iChannel2 iChannel3", sampler.name)) {
                continue;
            }
            const auto shape = commented_shape(interface.comment_of(sampler));
            if (shape && find_named(buffers_, sampler.name) != nullptr)
                buffer_shapes_[sampler.name] = *shape;
            take_sampler(interface, sampler, channels);
        }
        interface.apply();
        return channels;
    }

    void take_sampler(ShaderInterface& interface, const InterfaceVariable& sampler,
                      Channels& channels) {
        const InterfaceVariable* size =
            find_named(interface.variables(), sampler.written_name() + "Resolution");
        if (size != nullptr && (size->type != "vec2" || size->is_array)) size = nullptr;
        if (!interface.uses(sampler.name) && (size == nullptr || !interface.uses(size->name))) {
            if (size != nullptr) interface.replace(*size, "");
            return;
        }
        auto* free = std::ranges::find_if(
            channels, [](const Channel& taken) { return taken.field.empty() && !taken.media; });
        if (free == channels.end()) {
            throw_input_error(interface.line_of(sampler),
                              format_text("a pass reads at most {} samplers", channels.size()));
        }
        *free = channel_of(interface, sampler);
        const auto index = free - channels.begin();
        interface.rename(sampler.name, format_text("iChannel{}", index));
        interface.replace(sampler, "");
        if (size != nullptr)
            interface.make_global(*size, format_text("iChannelResolution[{}].xy", index));
    }

    Channel channel_of(const ShaderInterface& interface, const InterfaceVariable& sampler) {
        const std::string name = sampler.written_name();
        if (listed("sampler3D samplerCube", sampler.type)) {
            StandIn stand_in = stand_in_for(
                {.kind = sampler.type == "sampler3D" ? ChannelKind::volume : ChannelKind::cube_map,
                 .vflip = false});
            note_at(sketch_, interface.line_of(sampler).origin,
                    format_text("only a shader folder can give '{}' media, so {} stands in", name,
                                stand_in.description));
            return {.sampling = {SamplerFilter::linear, true},
                    .media = std::make_shared<const ChannelMedia>(std::move(stand_in.media))};
        }
        if (const MacroBuffer* buffer = find_named(buffers_, name))
            return {name, {SamplerFilter::linear, buffer->repeats}};
        if (!is_backbuffer_name(name))
            return open_channel(unclaimed_name(name), interface.comment_of(sampler));
        has_backbuffer_ = true;
        return {backbuffer_field, {SamplerFilter::nearest, false}};
    }

    /// A field that `--in` can fill. Until then it shows the picture that the sampler's comment
    /// names, as in glslCanvas, or else a stand-in.
    Channel open_channel(const std::string& name, const std::string& comment) {
        if (open_channels_.contains(name)) return open_channels_.at(name);
        const Formula width = add_size_param(sketch_, name + "_width", 0);
        const Formula height = add_size_param(sketch_, name + "_height", 0);
        FieldSpec& field = add_shadertoy_field(sketch_, name, {height, width});
        std::optional<ChannelMedia> media = picture_named(comment);
        if (!media) {
            StandIn stand_in = stand_in_for({.kind = ChannelKind::picture});
            field.note_if_not_given = format_text(
                "{0} reads {1}, whose media is missing, so {2} stands in. Give it a picture with "
                "--in {1}=FILE",
                origin_.file, name, stand_in.description);
            media = std::move(stand_in.media);
        }
        return open_channels_[name] = {
                   .field = name,
                   .sampling = {SamplerFilter::linear, true},
                   .media = std::make_shared<const ChannelMedia>(std::move(*media))};
    }

    std::optional<ChannelMedia> picture_named(const std::string& file) const {
        if (media_kind_of(file) != ChannelKind::picture) return std::nullopt;
        const auto path = find_media(file, std::filesystem::path(origin_.file).parent_path());
        if (!path) return std::nullopt;
        HostArray picture = decode_picture(read_(*path).value_or(""), *path);
        const TextureExtent extent{TextureShape::flat, static_cast<int>(picture.shape()[1]),
                                   static_cast<int>(picture.shape()[0])};
        return still_media(extent, ChannelMedia::Format::rgba, {.vflip = true},
                           [kept = std::move(picture)] { return HostArray(kept); });
    }

    Origin origin_;
    const FileReader& read_;
    SourceText lines_;
    std::vector<MacroBuffer> buffers_;
    Sketch sketch_;
    std::map<std::string, std::vector<Formula>> buffer_shapes_;
    std::map<std::string, Channel> open_channels_;
    bool has_backbuffer_ = false;
};

}  // namespace

Sketch read_lone_shader(const std::string& path, const FileReader& read) {
    const SourceText lines = shadertoy_lines(read(path).value_or(""), {path, 1}, read);
    const bool has_sound = mentions_name(lines, "mainSound");
    if (!mentions_name(lines, "mainImage") && !mentions_name(lines, "main")) {
        if (has_sound) throw_input_error("{}: sound shaders are unsupported", path);
        if (mentions_name(lines, "mainCubemap"))
            throw_input_error("{}: cube maps are unsupported", path);
        throw_input_error(
            "{} is not a sketch: a fragment shader has a mainImage or a main, and other GLSL needs "
            "a folder with a sketch.toml",
            path);
    }
    Sketch sketch = LoneShaderReader(path, lines, read).read();
    if (has_sound) sketch.notes.push_back(path + ": sound is unsupported, so mainSound is not run");
    return sketch;
}

}  // namespace runnel
