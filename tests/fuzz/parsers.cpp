#include "parsers.hpp"

#include <unistd.h>
#include <zlib.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "runnel/compute/storage.hpp"
#include "runnel/core/life_rule.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/glsl/preprocessor.hpp"
#include "runnel/glsl/print_format.hpp"
#include "runnel/glsl/shader.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/io/formats/checkpoint.hpp"
#include "runnel/io/formats/fasta.hpp"
#include "runnel/io/sparse_file.hpp"
#include "runnel/io/tables/substitution_matrix.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/sketch/analysis/user_code.hpp"
#include "runnel/sketch/load/manifest.hpp"
#include "runnel/sketch/load/read_shader_folder.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/model/params.hpp"
#include "runnel/sketch/shadertoy/channel_media.hpp"
#include "runnel/sketch/shadertoy/folder_edit.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"

namespace runnel::test {
namespace {

namespace fs = std::filesystem;
using Text = const std::string&;

class InputFile {
public:
    InputFile(Text bytes, const char* extension)
        : path_(fs::temp_directory_path() / format_text("runnel-{}{}", getpid(), extension)) {
        std::ofstream(path_, std::ios::binary) << bytes;
    }
    ~InputFile() { unlink(path_.c_str()); }
    const std::string& path() const { return path_; }

private:
    std::string path_;
};

/// The length picks the options, so that a sample is a plain file of its format.
void load(Text bytes, const char* extension) {
    constexpr std::array<std::optional<DType>, 3> dtypes{{{}, DType::int32, DType::float32}};
    load_array(InputFile(bytes, extension).path(),
               {.dtype = dtypes.at(bytes.size() % 3),
                .grey = bytes.size() % 2 == 0,
                .field_name = bytes.size() % 5 < 2 ? "kind" : ""});
}

/// No fuzzer would guess the checksums.
void load_summed(Text bytes) {
    std::string mended = bytes;
    const auto sum_up_to = [&](size_t end) {
        if (end + 4 > mended.size()) return;
        const uint32_t sum = crc32_z(0, reinterpret_cast<const Bytef*>(mended.data()), end);
        std::memcpy(&mended[end], &sum, 4);
    };
    if (mended.size() >= 16) {
        uint32_t length = 0;
        std::memcpy(&length, &mended[12], 4);
        sum_up_to(size_t{16} + length);
        sum_up_to(mended.size() - 4);
    }
    load_checkpoint(InputFile(mended, ".ckpt").path());
}

/// Any other file holds an empty pass.
FileReader with_file(const char* name, Text text) {
    return [=](Text path) { return path == name ? text : "void update() {}"; };
}

void read_pass(Text code) {
    static const Sketch sketch = load_builtin_sketch("heat");
    const SourceText lines = expand_includes(code, {"a.glsl", 1}, with_file("a.glsl", code));
    prepare_user_code(lines, sketch,
                      {.kind = PassKind::stencil,
                       .writes = {"u"},
                       .fixed_radius = 1,
                       .debug = code.size() % 2 == 0});
}

void read_expression(Text text) {
    const auto array = [](DType dtype, const Shape& shape) {
        return Storage::array(dtype, shape, std::shared_ptr<gl::Buffer>());
    };
    parse_expression(text, {{"a", array(DType::float32, {2, 3})},
                            {"i", array(DType::int32, {3})},
                            {"z", array(DType::complex64, {})}});
}

void read_option(Text text) {
    const std::string value = text.substr(text.empty() ? 0 : 1);
    switch (text[0]) {
        case 'c': parse_count(value, 0); break;
        case 's': parse_seed(value); break;
        case 'i': parse_image_size(value, 100); break;
        case 'r': format_life_rule(parse_life_rule(value)); break;
        default: parse_finite(parse_assignment(value, "A=B").second);
    }
}

void fill_format(Text text) {
    const PrintFormat format(text);
    format.fill(
        std::vector(format.value_count(),
                    PrintedValue{static_cast<PrintedValue::Kind>(text.size() % 3), {-7, 1e9}}));
}

template <auto read>
void read_stream(Text text) {
    std::istringstream input(text);
    read(input);
}

/// Reads a shader.toml, and then reads it again after each channel in turn has been rewritten.
void edit_shader_folder(Text text) {
    const auto read = [](Text manifest) {
        return read_shader_folder("shader.toml", [&](Text path) {
            return std::optional(path == "shader.toml" ? manifest : "");
        });
    };
    const std::optional<ShaderFolder> folder = read(text);
    if (!folder) return;
    for (ProjectPass pass : folder->project.passes) {
        if (pass.kind == ProjectPass::Kind::common) continue;
        std::rotate(pass.channels.begin(), pass.channels.begin() + 1, pass.channels.end());
        for (size_t index = 0; index < pass.channels.size(); ++index)
            read(manifest_with_channel(text, pass, index));
    }
}

}  // namespace

const std::map<std::string, void (*)(const std::string&)>& parsers() {
    static const std::map<std::string, void (*)(Text)> all{
        {"npy", [](Text bytes) { load(bytes, ".npy"); }},
        {"npz", [](Text bytes) { load(bytes, ".npz"); }},
        {"gzip", [](Text bytes) { load(bytes, ".csv.gz"); }},
        {"table", [](Text bytes) { load(bytes, ".csv"); }},
        {"rle", [](Text bytes) { load(bytes, ".rle"); }},
        {"xyz", [](Text bytes) { load(bytes, ".xyz"); }},
        {"picture", [](Text bytes) { load(bytes, bytes.starts_with('\xff') ? ".jpg" : ".png"); }},
        {"mtx", [](Text bytes) { load_sparse(InputFile(bytes, ".mtx").path()); }},
        {"checkpoint", load_summed},
        {"fasta", read_stream<read_fasta>},
        {"scores", read_stream<read_substitution_matrix>},
        {"manifest",
         [](Text text) { resolve_params(read_manifest("a.toml", with_file("a.toml", text)), {}); }},
        {"glsl", read_pass},
        {"toy", [](Text text) { read_shadertoy("a.glsl", with_file("a.glsl", text)); }},
        {"export", [](Text text) { read_shadertoy("a.json", with_file("a.json", text)); }},
        {"folder", edit_shader_folder},
        {"volume", [](Text bytes) { volume_media(bytes, "a.bin").open()(0); }},
        {"formula", [](Text text) { Formula::parse(text).evaluate([](Text) { return 3.0; }); }},
        {"expression", read_expression},
        {"printf", fill_format},
        {"log", [](Text text) { Shader(Stage::compute).add_line("a;").explain(text); }},
        {"option", read_option}};
    return all;
}

}  // namespace runnel::test

/// libFuzzer's entry. RUNNEL_PARSER names the parser.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const auto parse = runnel::test::parsers().at(std::getenv("RUNNEL_PARSER"));
    try {
        parse({data, data + size});
    } catch (const runnel::InputError&) {
        // A refusal is a right answer.
    }
    return 0;
}
