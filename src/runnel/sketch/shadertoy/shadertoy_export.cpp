// Reads the JSON that Shadertoy's site and its API give.
#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "runnel/core/named.hpp"
#include "runnel/sketch/shadertoy/project.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"

namespace runnel {
namespace {

using Json = nlohmann::json;

constexpr int max_json_nesting = 256;

/// The site's and the API's ids for Buffers A to D, and for Cube A.
constexpr std::array buffer_ids{"4dXGR8 257", "XsXGR8 258", "4sXGR8 259", "XdfGR8 260"};
constexpr const char* cube_buffer_ids = "4dX3Rr 41";

/// The value of the first key that is there. Exports write numbers and flags in quotes, or not.
std::string text_of(const Json& object, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
        if (!object.contains(key) || object[key].is_null()) continue;
        return object[key].is_string() ? object[key].get<std::string>() : object[key].dump();
    }
    return {};
}

/// Inputs find a buffer by this.
std::string output_id_of(const Json& pass) {
    const Json outputs = pass.value("outputs", Json::array());
    return outputs.empty() ? "" : text_of(outputs.at(0), {"id"});
}

class ExportReader {
public:
    explicit ExportReader(const std::string& path) : project_{path} {}

    ShaderProject read(std::string_view text) {
        const auto stay_shallow = [this](int depth, Json::parse_event_t, const Json&) {
            if (depth > max_json_nesting)
                throw_input_error("{} nests more than {} deep", project_.path, max_json_nesting);
            return true;
        };
        const Json root = Json::parse(text, stay_shallow);
        const Json& shader = only_shader(root);
        const Json info = shader.value("info", Json::object());
        project_.title = text_of(info, {"name"});
        project_.author = text_of(info, {"username"});
        project_.description = text_of(info, {"description"});
        // A shader that was never saved has the id -1.
        if (const std::string id = text_of(info, {"id"}); !id.empty() && id != "-1")
            project_.url = "https://www.shadertoy.com/view/" + id;
        for (const Json& tag : info.value("tags", Json())) {
            if (tag.is_string()) project_.tags.push_back(tag);
        }

        // A pass may read a buffer that comes after it.
        const Json& passes = shader.at("renderpass");
        for (const Json& pass : passes) add_pass(pass);
        auto added = project_.passes.begin();
        for (const Json& pass : passes) read_inputs(pass, *added++);
        if (!has(Kind::image)) throw_input_error("{}: an export has one Image pass", project_.path);
        return std::move(project_);
    }

private:
    using Kind = ProjectPass::Kind;

    static Kind buffer_kind(int index) {
        return static_cast<Kind>(static_cast<int>(Kind::buffer_a) + index);
    }

    bool has(Kind kind) const {
        return std::ranges::count(project_.passes, kind, &ProjectPass::kind) > 0;
    }

    const Json& only_shader(const Json& value) const {
        for (const char* wrapper : {"Shader", "shaders"}) {
            if (value.contains(wrapper)) return only_shader(value[wrapper]);
        }
        if (!value.is_array()) return value;
        if (value.size() != 1)
            throw_input_error("{} holds {} shaders; export one", project_.path, value.size());
        return only_shader(value[0]);
    }

    void add_pass(const Json& pass) {
        constexpr std::array titles{"Image",    "Buffer A", "Buffer B", "Buffer C",
                                    "Buffer D", "Cube A",   "Common",   "Sound"};
        const Kind kind = kind_of(pass);
        const char* title = titles.at(static_cast<size_t>(kind));
        if (has(kind)) throw_input_error("{}: an export has one {} pass", project_.path, title);
        if (kind == Kind::cube_a) cube_id_ = output_id_of(pass);
        const std::string name = text_of(pass, {"name"});
        project_.passes.push_back(
            {kind,
             kind == Kind::sound ? text_of(pass, {"code"}) : pass.at("code").get<std::string>(),
             {format_text("{} ({})", project_.path, name.empty() ? title : name), 1}});
    }

    Kind kind_of(const Json& pass) {
        const std::string type = lower_case(text_of(pass, {"type"}));
        if (type == "image") return Kind::image;
        if (type == "buffer") return buffer_kind(name_buffer(pass));
        if (type == "cubemap") return Kind::cube_a;
        if (type == "common") return Kind::common;
        if (type == "sound") return Kind::sound;
        throw_input_error("{}: passes of the type '{}' are unsupported", project_.path, type);
    }

    int name_buffer(const Json& pass) {
        const std::string name = lower_case(text_of(pass, {"name"}));
        std::vector<int> free;
        for (int index = 0; index < std::ssize(buffer_ids); ++index) {
            if (!has(buffer_kind(index))) free.push_back(index);
        }
        if (free.empty())
            throw_input_error("{}: an export has at most four buffers", project_.path);
        const auto usual = std::ranges::find_if(free, [&](int index) {
            return name.ends_with(format_text(" {}", static_cast<char>('a' + index)));
        });
        const int index = usual != free.end() ? *usual : free.front();
        const std::string id = output_id_of(pass);
        if (!id.empty()) return buffers_by_id_[id] = index;
        for (const std::string_view default_id : split(buffer_ids.at(index), ' '))
            buffers_by_id_[std::string(default_id)] = index;
        return index;
    }

    /// The site lets a channel keep a buffer whose tab was closed.
    std::optional<int> buffer_with_id(const std::string& id) const {
        if (buffers_by_id_.contains(id)) return buffers_by_id_.at(id);
        for (int index = 0; index < std::ssize(buffer_ids); ++index) {
            if (listed(buffer_ids.at(index), id) && !has(buffer_kind(index))) return index;
        }
        return std::nullopt;
    }

    void read_inputs(const Json& pass, ProjectPass& added) {
        if (added.kind == Kind::common) return;
        for (const Json& input : pass.value("inputs", Json::array())) {
            const int64_t index = input.at("channel");
            if (index < 0 || index >= std::ssize(added.channels))
                throw_input_error("{}: there is no iChannel{}", added.origin.file, index);
            added.channels.at(index) = channel_of(input);
            if (added.channels.at(index).kind != ChannelKind::none) continue;
            project_.notes.push_back(
                format_text("{}: iChannel{}: its input '{}' of the type '{}' is unknown, so it is "
                            "black",
                            added.origin.file, index, text_of(input, {"id"}),
                            text_of(input, {"type", "ctype"})));
        }
    }

    ProjectChannel channel_of(const Json& input) const {
        const std::map<std::string, ChannelKind> kinds{
            {"buffer", ChannelKind::buffer},   {"keyboard", ChannelKind::keyboard},
            {"texture", ChannelKind::picture}, {"cubemap", ChannelKind::cube_map},
            {"volume", ChannelKind::volume},   {"video", ChannelKind::video},
            {"music", ChannelKind::audio},     {"musicstream", ChannelKind::audio},
            {"webcam", ChannelKind::webcam},   {"mic", ChannelKind::microphone}};
        const auto kind = kinds.find(lower_case(text_of(input, {"type", "ctype"})));
        if (kind == kinds.end()) return {};
        const std::string id = text_of(input, {"id"});
        const Json sampler = input.value("sampler", Json::object());
        const std::string filter = text_of(sampler, {"filter"});
        const std::string vflip = text_of(sampler, {"vflip"});
        using Filter = TextureSampling::Filter;
        ProjectChannel channel{
            .kind = kind->second,
            .path = text_of(input, {"filepath", "src"}),
            .sampling = {filter == "nearest"  ? Filter::nearest
                         : filter == "mipmap" ? Filter::mipmap
                                              : Filter::linear,
                         text_of(sampler, {"wrap"}) == "repeat"},
            .vflip = vflip.empty() ? kind->second != ChannelKind::cube_map : vflip != "false",
            .srgb = text_of(sampler, {"srgb"}) == "true"};
        if (channel.kind == ChannelKind::buffer) {
            const std::optional<int> buffer = buffer_with_id(id);
            if (!buffer) return {};
            channel.buffer = *buffer;
        }
        if (channel.kind == ChannelKind::cube_map && !id.empty() &&
            (id == cube_id_ || listed(cube_buffer_ids, id))) {
            channel.kind = ChannelKind::cube_buffer;
        }
        // The others have the path of their icon on the site.
        if (channel_files(channel).empty()) channel.path.clear();
        return channel;
    }

    ShaderProject project_;
    std::map<std::string, int> buffers_by_id_;
    std::string cube_id_;
};

}  // namespace

ShaderProject parse_shadertoy_export(std::string_view json, const std::string& path) {
    try {
        return ExportReader(path).read(json);
    } catch (const Json::exception& error) {
        const std::string_view detail = error.what();
        throw_input_error("{} is not a Shadertoy export: {}", path,
                          detail.substr(detail.find("] ") + 2));
    }
}

Sketch read_shadertoy_export(const std::string& path, const FileReader& read) {
    return sketch_of_project(parse_shadertoy_export(read(path).value_or(""), path),
                             std::filesystem::path(path).parent_path(), read);
}

}  // namespace runnel
