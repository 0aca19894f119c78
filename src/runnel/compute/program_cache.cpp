#include "runnel/compute/program_cache.hpp"

#include <algorithm>
#include <cstdlib>

#include "runnel/io/streams/file.hpp"

namespace runnel {
namespace {

constexpr size_t digest_length = 16;
/// Each grid size has its own programs, so a long-lived process must drop some. Those of all the
/// built-in sketches fit, so a viewer that goes through them links each once.
constexpr size_t max_programs_kept = 512;
constexpr uintmax_t max_cache_bytes = uintmax_t{256} << 20;
/// Trimming lists the whole folder, so it runs only once per this many compiles.
constexpr int compiles_per_trim = 32;

std::string digest(std::string_view bytes) {
    return format_text("{:016x}", std::hash<std::string_view>{}(bytes));
}

// An entry is the whole key, the digest of the binary, then the binary.

std::string read_entry(const std::filesystem::path& path, const std::string& key) {
    try {
        const std::string entry = read_file(path);
        if (!entry.starts_with(key) || entry.size() < key.size() + digest_length) return {};
        std::string binary = entry.substr(key.size() + digest_length);
        if (entry.compare(key.size(), digest_length, digest(binary)) == 0) return binary;
    } catch (const Error&) {
        // Not cached yet.
    }
    return {};
}

void write_entry(const std::filesystem::path& path, const std::string& key,
                 const std::string& binary) {
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    try {
        PendingFile(path, [&](std::ostream& out) {
            out << key << digest(binary) << binary;
        }).commit();
    } catch (const Error&) {
        // A read-only or full cache must not stop the run.
    }
}

/// Deletes the entries that were used longest ago, until the rest fit in `max_cache_bytes`.
void trim_cache(const std::filesystem::path& folder) {
    struct Entry {
        std::filesystem::file_time_type used;
        uintmax_t bytes;
        std::filesystem::path path;
    };
    std::vector<Entry> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator file(folder, error), end; file != end;
         file.increment(error)) {
        // An application may keep files of its own in the folder.
        const std::string name = file->path().filename();
        if (name.size() != digest_length ||
            name.find_first_not_of("0123456789abcdef") != std::string::npos) {
            continue;
        }
        const uintmax_t bytes = file->file_size(error);
        if (!error) entries.push_back({file->last_write_time(error), bytes, file->path()});
    }
    std::ranges::sort(entries, std::greater(), &Entry::used);
    uintmax_t total = 0;
    for (const Entry& entry : entries) {
        total += entry.bytes;
        if (total > max_cache_bytes) std::filesystem::remove(entry.path, error);
    }
}

/// Writes the source into the folder that RUNNEL_DUMP_KERNELS names, if it is set. Comments at the
/// end list the files that the source came from, in the order of their last lines.
void dump_source(const Shader& shader, const std::string& text) {
    const char* folder = std::getenv("RUNNEL_DUMP_KERNELS");
    if (folder == nullptr || *folder == '\0') return;
    std::vector<std::string_view> files;
    for (const SourceLine& line : shader.lines()) {
        std::erase(files, line.origin.file);
        files.emplace_back(line.origin.file);
    }
    const char* extension = shader.stage() == Stage::fragment ? ".frag" : ".comp";
    PendingFile(std::filesystem::path(folder) / (digest(text) + extension), [&](std::ostream& out) {
        out << text;
        for (const std::string_view file : files) out << "// from " << file << '\n';
    }).commit();
}

}  // namespace

ProgramCache::ProgramCache(std::shared_ptr<gl::Context> context, std::filesystem::path folder)
    : context_(std::move(context)), folder_(std::move(folder)) {}

std::shared_ptr<const gl::Program> ProgramCache::get(const Shader& shader) {
    const std::string text = shader.text();
    if (const auto known = programs_.find(text); known != programs_.end()) return known->second;
    dump_source(shader, text);
    if (programs_.size() >= max_programs_kept) {
        std::erase_if(programs_, [](const auto& entry) { return entry.second.use_count() == 1; });
    }
    return programs_[text] = std::make_shared<gl::Program>(load_or_compile(shader, text));
}

gl::Program ProgramCache::load_or_compile(const Shader& shader, const std::string& text) {
    const std::string vertex_text = Shader(Stage::fragment).add_file("compute/cover.vert").text();
    const gl::Capabilities& device = context_->capabilities();
    const std::string key =
        format_text("{}\n{}\n{}{}", device.renderer, device.version, vertex_text, text);
    const std::filesystem::path entry = folder_ / digest(key);
    if (!folder_.empty()) {
        if (auto loaded = gl::Program::load(context_, read_entry(entry, key))) {
            std::error_code ignored;
            last_write_time(entry, std::filesystem::file_time_type::clock::now(), ignored);
            return std::move(*loaded);
        }
    }
    try {
        gl::Program program = gl::Program::compile(context_, shader.stage(), text, vertex_text);
        ++compiled_count_;
        const std::string binary = folder_.empty() ? "" : program.binary();
        if (binary.empty()) return program;
        write_entry(entry, key, binary);
        if (compiled_count_ % compiles_per_trim == 1) trim_cache(folder_);
        return program;
    } catch (const gl::CompileError& log) {
        throw ShaderError(shader.explain(log.what()), text);
    }
}

}  // namespace runnel
