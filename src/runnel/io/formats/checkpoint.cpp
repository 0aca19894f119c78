#include "runnel/io/formats/checkpoint.hpp"

#include <bit>
#include <nlohmann/json.hpp>

#include "runnel/core/option_values.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/arrays/shared_file.hpp"
#include "runnel/io/formats/checkpoint_body.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

using nlohmann::json;
using Bytes = std::span<const std::byte>;

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view checkpoint_magic = "\x89RUNNEL\n";
constexpr uint32_t newest_version = 1;
/// The limit is large because the header holds a label for each atom.
constexpr uint32_t max_checkpoint_header = 1U << 30;
constexpr int max_header_depth = 8;

/// JSON's text is UTF-8, so any other file goes as a list of its bytes.
json files_to_json(const std::map<std::string, std::string>& files) {
    json result = json::object();
    for (const auto& [path, bytes] : files) {
        const std::string kept =
            json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::ignore));
        result[path] =
            kept == bytes ? json(bytes) : json(std::vector<uint8_t>(bytes.begin(), bytes.end()));
    }
    return result;
}

std::map<std::string, std::string> files_from_json(const json::object_t& files) {
    std::map<std::string, std::string> result;
    for (const auto& [path, entry] : files) {
        std::string& bytes = result[path];
        if (!entry.is_array()) {
            entry.get_to(bytes);
            continue;
        }
        for (const json& byte : entry) bytes += static_cast<char>(byte.get<uint8_t>());
    }
    return result;
}

ArrayParts values_of(const SavedField& field, Communicator* ranks) {
    return field.parts ? *field.parts : parts_of(field.values, ranks);
}

json header_of(const Checkpoint& checkpoint) {
    json fields = json::array();
    for (const SavedField& field : checkpoint.fields) {
        const ArrayParts values = values_of(field, nullptr);
        fields.push_back({{"name", field.name},
                          {"type", field.type},
                          {"dtype", name_of(values.dtype)},
                          {"shape", values.shape},
                          {"given", field.given},
                          {"labels", field.labels}});
    }
    // 64-bit numbers are text, since many JSON readers would round them.
    return {{"source", checkpoint.source},
            {"title", checkpoint.title},
            {"digest", std::to_string(checkpoint.digest)},
            {"step", checkpoint.step},
            {"seed", std::to_string(checkpoint.seed)},
            {"params", checkpoint.params},
            {"has_16_bit_picture", checkpoint.has_16_bit_picture},
            {"sweep", json::array_t(checkpoint.sweep.begin(), checkpoint.sweep.end())},
            {"timelines", checkpoint.timelines},
            {"files", files_to_json(checkpoint.carried_files)},
            {"fields", fields}};
}

/// Keeps a running CRC, and checks lengths first, so that a false one never allocates memory.
class Reader {
public:
    explicit Reader(std::istream& input) : input_(input), left_(bytes_left(input)) {}

    void require(int64_t bytes) const {
        if (bytes > left_) throw_input_error("the checkpoint is damaged: it is cut short");
    }

    void read(std::span<std::byte> bytes) {
        require(std::ssize(bytes));
        input_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
        left_ -= std::ssize(bytes);
        crc_ = crc_after(crc_, bytes);
    }

    uint32_t word() {
        uint32_t value = 0;
        read(std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }

    std::string text(uint32_t length) {
        require(length);
        std::string value(length, '\0');
        read(std::as_writable_bytes(std::span(value)));
        return value;
    }

    void check_sum() {
        const uint32_t expected = crc_;
        require_checksum(word(), expected);
    }

    /// Counts bytes that will be read elsewhere.
    void skip(int64_t bytes) {
        require(bytes);
        left_ -= bytes;
    }

    int64_t left() const { return left_; }
    uint32_t crc() const { return crc_; }

private:
    std::istream& input_;
    int64_t left_;
    uint32_t crc_ = 0;
};

Checkpoint read_settings(const json& header) {
    Checkpoint checkpoint{header.at("source"),
                          header.at("title"),
                          parse_seed(header.at("digest").get<std::string>()),
                          header.at("step"),
                          parse_seed(header.at("seed").get<std::string>()),
                          header.at("params")};
    checkpoint.has_16_bit_picture = header.value("has_16_bit_picture", false);
    checkpoint.sweep = header.value("sweep", checkpoint.sweep);
    checkpoint.timelines = header.value("timelines", checkpoint.timelines);
    checkpoint.carried_files = files_from_json(header.value("files", json::object_t{}));
    if (checkpoint.step < 0 || checkpoint.step > INT32_MAX)
        throw_input_error("its step is {}", checkpoint.step);
    return checkpoint;
}

/// Reads the values too, unless they are to be left `unread`.
Checkpoint read_body(const json& header, Reader& reader, bool leaves_unread) {
    Checkpoint checkpoint = read_settings(header);
    for (const json& field : header.at("fields")) {
        const DType dtype = parse_dtype(field.at("dtype").get<std::string>());
        const Shape shape = field.at("shape");
        const int64_t bytes = element_count(shape) * size_of(dtype);
        reader.require(bytes);
        checkpoint.fields.push_back({field.at("name"),
                                     field.at("type"),
                                     {dtype, leaves_unread ? Shape{0} : shape},
                                     field.at("given"),
                                     field.at("labels")});
        if (leaves_unread) checkpoint.fields.back().unread = UnreadArray{dtype, shape};
        leaves_unread ? reader.skip(bytes) : reader.read(checkpoint.fields.back().values.bytes());
    }
    leaves_unread ? reader.skip(sizeof(uint32_t)) : reader.check_sum();
    if (reader.left() > 0) throw_input_error("the checkpoint is damaged: it goes on past its end");
    return checkpoint;
}

/// Reads and checks the header, and has `read_rest` go on from there.
Checkpoint read_checkpoint(const std::filesystem::path& path,
                           const std::function<Checkpoint(const json&, Reader&)>& read_rest) {
    std::ifstream input = open_input(path);
    Reader reader(input);
    if (reader.left() < std::ssize(checkpoint_magic) ||
        reader.text(checkpoint_magic.size()) != checkpoint_magic)
        throw_input_error("it is not a checkpoint");
    const uint32_t version = reader.word();
    if (version != newest_version) {
        throw_input_error("this Runnel reads checkpoint format {}, not {}", newest_version,
                          version);
    }
    const uint32_t length = reader.word();
    if (length > max_checkpoint_header) {
        throw_input_error("the checkpoint is damaged: its header is past the limit of {}",
                          describe_bytes(max_checkpoint_header));
    }
    const std::string text = reader.text(length);
    reader.check_sum();
    const auto stay_shallow = [](int depth, json::parse_event_t, const json&) {
        if (depth > max_header_depth)
            throw_input_error("the checkpoint is damaged: its header nests more than {} levels",
                              max_header_depth);
        return true;
    };
    try {
        return read_rest(json::parse(text, stay_shallow), reader);
    } catch (const json::exception& error) {
        throw_input_error("the checkpoint is damaged: {}", error.what());
    }
}

std::string word_bytes(uint32_t word) {
    return {reinterpret_cast<const char*>(&word), sizeof word};
}

/// All that comes before the fields' values.
std::string start_of(const std::filesystem::path& path, const Checkpoint& checkpoint) {
    const std::string header =
        header_of(checkpoint).dump(-1, ' ', false, json::error_handler_t::replace);
    if (header.size() > max_checkpoint_header)
        throw_run_error("{}: the labels are too many for a checkpoint", path.string());
    const std::string start = std::string(checkpoint_magic) + word_bytes(newest_version) +
                              word_bytes(header.size()) + header;
    return start + word_bytes(crc_after(0, std::as_bytes(std::span(start))));
}

}  // namespace

PendingFile stage_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint,
                             Communicator* ranks) {
    // Only rank 0's offset and sum count.
    int64_t offset = 0;
    uint32_t crc = 0;
    const auto append = [&](const PendingFile& file, const std::string& text) {
        const Bytes bytes = std::as_bytes(std::span(text));
        OffsetFile(file.temporary(), path).write(offset, bytes);
        offset += std::ssize(bytes);
        crc = crc_after(crc, bytes);
    };
    PendingFile file = pending_on_first_rank(
        ranks, path, [&](const PendingFile& made) { append(made, start_of(path, checkpoint)); });
    SharedFile shared(file.temporary(), path, ranks);
    for (const SavedField& field : checkpoint.fields) {
        const ArrayParts values = values_of(field, ranks);
        const int64_t bytes = element_count(values.shape) * size_of(values.dtype);
        std::vector<SummedBytes> sums;
        shared.write(summing(values, sums), {{offset, bytes}});
        crc = crc_after(crc, from_all_ranks(ranks, sums));
        offset += bytes;
    }
    shared.sync();
    on_first_rank(ranks, [&] {
        append(file, word_bytes(crc));
        file.sync();
    });
    return file;
}

Checkpoint load_checkpoint(const std::filesystem::path& path, Communicator* ranks) {
    const auto read_rest = [&](const json& header, Reader& reader) {
        const uint32_t crc = reader.crc();
        const int64_t body_bytes = reader.left();
        Checkpoint checkpoint = read_body(header, reader, ranks != nullptr);
        if (ranks != nullptr) read_on_demand(checkpoint, path, body_bytes, crc, *ranks);
        return checkpoint;
    };
    Checkpoint checkpoint;
    on_every_rank(ranks, [&] {
        checkpoint = naming_file(path, [&] { return read_checkpoint(path, read_rest); });
    });
    return checkpoint;
}

Checkpoint load_checkpoint_header(const std::filesystem::path& path) {
    return naming_file(path, [&] {
        return read_checkpoint(path,
                               [](const json& header, Reader&) { return read_settings(header); });
    });
}

bool is_checkpoint(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!is_regular_file(path, ignored)) return false;
    std::string start(checkpoint_magic.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == checkpoint_magic;
}

}  // namespace runnel
