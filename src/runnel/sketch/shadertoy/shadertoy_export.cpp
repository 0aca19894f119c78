// Reads the JSON that Shadertoy's site and its API give.
#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "runnel/core/named.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"

namespace runnel {
namespace {

using Json = nlohmann::json;
namespace fs = std::filesystem;

constexpr int max_json_nesting = 256;

/// The site's and the API's ids for Buffers A to D.
constexpr std::array buffer_ids{"4dXGR8 257", "XsXGR8 258", "4sXGR8 259", "XdfGR8 260"};

/// The value of the first key that is there. Exports write numbers and flags in quotes, or not.
std::string text_of(const Json& object, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
        if (!object.contains(key) || object[key].is_null()) continue;
        return object[key].is_string() ? object[key].get<std::string>() : object[key].dump();
    }
    return {};
}

std::string buffer_field(size_t index) {
    return format_text("buffer_{}", static_cast<char>('a' + index));
}

class ExportReader {
public:
    ExportReader(const std::string& path, const FileReader& read)
        : path_(path), read_(read), sketch_(empty_shadertoy(path)) {}

    Sketch read() {
        const auto stay_shallow = [this](int depth, Json::parse_event_t, const Json&) {
            if (depth > max_json_nesting)
                throw_input_error("{} nests more than {} deep", path_, max_json_nesting);
            return true;
        };
        const Json root = Json::parse(read_(path_).value_or(""), stay_shallow);
        const Json& shader = only_shader(root);
        const Json info = shader.value("info", Json::object());
        if (info.contains("name")) sketch_.title = text_of(info, {"name"});
        sketch_.description = text_of(info, {"description"});

        std::map<std::string, std::vector<const Json*>> passes;
        for (const Json& pass : shader.at("renderpass")) {
            const std::string type = lower_case(text_of(pass, {"type"}));
            if (type == "cubemap")
                throw_input_error("{}: cube maps are unsupported, and it draws one", path_);
            if (type.empty() || !listed("image buffer common sound", type)) {
                throw_input_error("{}: passes of the type '{}' are unsupported", path_, type);
            }
            passes[type].push_back(&pass);
        }
        if (passes.contains("sound")) {
            sketch_.notes.push_back(path_ +
                                    ": sound is unsupported, so the Sound pass is left out");
        }
        if (passes["image"].size() != 1)
            throw_input_error("{}: an export has one Image pass", path_);
        for (const Json* common : passes["common"]) common_ = code_of(*common, "Common");
        std::vector<std::string> fields;
        for (const Json* buffer : passes["buffer"]) fields.push_back(name_buffer(*buffer));
        for (size_t index = 0; index < fields.size(); ++index) {
            add_pass(*passes["buffer"][index], fields[index]);
        }
        add_pass(*passes["image"].front(), shadertoy_image);
        return std::move(sketch_);
    }

private:
    const Json& only_shader(const Json& value) const {
        for (const char* wrapper : {"Shader", "shaders"}) {
            if (value.contains(wrapper)) return only_shader(value[wrapper]);
        }
        if (!value.is_array()) return value;
        if (value.size() != 1)
            throw_input_error("{} holds {} shaders; export one", path_, value.size());
        return only_shader(value[0]);
    }

    Origin origin_of(const Json& pass, const std::string& default_name) const {
        const std::string name = text_of(pass, {"name"});
        return {format_text("{} ({})", path_, name.empty() ? default_name : name), 1};
    }

    SourceText code_of(const Json& pass, const std::string& default_name) const {
        return shadertoy_lines(pass.at("code").get<std::string>(), origin_of(pass, default_name),
                               read_);
    }

    /// Inputs find a buffer by the id of its output.
    std::string name_buffer(const Json& pass) {
        const Json outputs = pass.value("outputs", Json::array());
        const std::string id = outputs.empty() ? "" : text_of(outputs.at(0), {"id"});
        const std::string name = lower_case(text_of(pass, {"name"}));
        std::vector<size_t> free;
        for (size_t index = 0; index < buffer_ids.size(); ++index) {
            if (!named_buffers_.contains(index)) free.push_back(index);
        }
        if (free.empty()) throw_input_error("{}: an export has at most four buffers", path_);
        const auto usual = std::ranges::find_if(free, [&](size_t index) {
            return name.ends_with(format_text(" {}", static_cast<char>('a' + index)));
        });
        const size_t index = usual != free.end() ? *usual : free.front();
        named_buffers_.insert(index);
        if (!id.empty()) return buffers_by_id_[id] = buffer_field(index);
        for (const std::string_view default_id : split(buffer_ids.at(index), ' ')) {
            buffers_by_id_[std::string(default_id)] = buffer_field(index);
        }
        return buffer_field(index);
    }

    void add_pass(const Json& pass, const std::string& field) {
        const std::string default_name = field == shadertoy_image ? "Image" : field;
        const Origin origin = origin_of(pass, default_name);
        SourceText code = common_;
        std::ranges::move(code_of(pass, default_name), std::back_inserter(code));
        code = shadertoy_program(code, origin);
        std::array<Channel, 4> channels;
        for (const Json& input : pass.value("inputs", Json::array())) {
            const int64_t index = input.at("channel");
            if (index < 0 || index >= std::ssize(channels)) {
                throw_input_error("{}: there is no iChannel{}", origin.file, index);
            }
            const std::string uniform = format_text("iChannel{}", index);
            try {
                channels.at(index) = channel_of(input);
            } catch (const InputError& error) {
                const std::string problem =
                    format_text("{}: {}: {}", origin.file, uniform, error.what());
                if (mentions_name(code, uniform)) throw InputError(problem);
                // Music is often bound only to be heard.
                sketch_.notes.push_back(problem + "; the code does not read it");
            }
        }
        add_shadertoy_pass(sketch_, field, std::move(code), origin).channels = channels;
    }

    Channel channel_of(const Json& input) {
        const std::string type = lower_case(text_of(input, {"type", "ctype"}));
        const Json sampler = input.value("sampler", Json::object());
        const std::string filter = text_of(sampler, {"filter"});
        using Filter = TextureSampling::Filter;
        Channel channel{.sampling = {filter == "nearest"  ? Filter::nearest
                                     : filter == "mipmap" ? Filter::mipmap
                                                          : Filter::linear,
                                     text_of(sampler, {"wrap"}) == "repeat"}};
        if (type == "buffer") {
            const auto buffer = buffers_by_id_.find(text_of(input, {"id"}));
            if (buffer == buffers_by_id_.end())
                throw_input_error("its buffer is missing from the export");
            channel.field = buffer->second;
        } else if (type == "keyboard") {
            if (find_named(sketch_.fields, shadertoy_keyboard) == nullptr) {
                add_shadertoy_field(sketch_, shadertoy_keyboard, {3, 256}, "float");
            }
            channel.field = sketch_.controls.keyboard_field = shadertoy_keyboard;
            channel.upright = false;
        } else if (type == "texture") {
            channel.field = picture_field(text_of(input, {"filepath", "src"}));
            channel.upright = text_of(sampler, {"vflip"}) != "false";
            channel.srgb = text_of(sampler, {"srgb"}) == "true";
        } else if (type == "cubemap") {
            throw_input_error("cube maps are unsupported");
        } else {
            const bool is_sound = !type.empty() && listed("music musicstream mic", type);
            throw_input_error("{}inputs of the type '{}' are unsupported", is_sound ? "sound " : "",
                              type);
        }
        return channel;
    }

    /// An export names its media by their place on the site, and does not hold them.
    std::string picture_field(const std::string& source) {
        if (pictures_.contains(source)) return pictures_.at(source);
        const fs::path folder = fs::path(path_).parent_path();
        const fs::path beside = folder / fs::path(source).filename();
        const fs::path below = folder / (fs::path("/") / source).lexically_normal().relative_path();
        if (!read_(beside) && !read_(below)) {
            throw_input_error(
                "its picture {} is missing, and fetching media is unsupported; save it as {}",
                source, beside.string());
        }
        LoadedArray picture = load_array(read_(beside) ? beside : below, {.dtype = DType::float32});
        if (picture.content != Content::picture) throw_input_error("{} is not a picture", source);
        const Shape& shape = picture.array.shape();
        const std::string name = format_text("picture_{}", pictures_.size());
        add_shadertoy_field(sketch_, name,
                            {static_cast<double>(shape[0]), static_cast<double>(shape[1])});
        sketch_.inputs.emplace(name, std::move(picture));
        return pictures_[source] = name;
    }

    const std::string& path_;
    const FileReader& read_;
    Sketch sketch_;
    SourceText common_;
    std::set<size_t> named_buffers_;
    std::map<std::string, std::string> buffers_by_id_;
    /// Fields, by the source that the export names.
    std::map<std::string, std::string> pictures_;
};

}  // namespace

Sketch read_shadertoy_export(const std::string& path, const FileReader& read) {
    try {
        return ExportReader(path, read).read();
    } catch (const Json::exception& error) {
        const std::string_view detail = error.what();
        throw_input_error("{} is not a Shadertoy export: {}", path,
                          detail.substr(detail.find("] ") + 2));
    }
}

}  // namespace runnel
