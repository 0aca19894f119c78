#include "runnel/io/formats/npy_header.hpp"

#include <bit>
#include <charconv>
#include <set>

#include "runnel/core/text.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr char foreign_order = native_order == '<' ? '>' : '<';
constexpr size_t max_axes = 64;
constexpr int64_t max_header_bytes = 1 << 20;

/// Reads the Python dict literal that describes the array.
class HeaderParser {
public:
    explicit HeaderParser(std::string_view text) : rest_(text) {}

    NpyHeader parse() {
        NpyHeader header;
        std::set<std::string_view> keys;
        expect("{");
        while (!accept("}")) {
            const std::string_view key = quoted();
            expect(":");
            if (key == "descr") {
                read_type(header);
            } else if (key == "fortran_order") {
                header.fortran_order = accept("True");
                if (!header.fortran_order) expect("False");
            } else if (key == "shape") {
                header.shape = shape();
            } else {
                damaged("descr, fortran_order or shape");
            }
            keys.insert(key);
            accept(",");
        }
        if (keys.size() != 3) damaged("descr, fortran_order and shape");
        return header;
    }

private:
    [[noreturn]] static void damaged(std::string_view expected) {
        throw_input_error("its header is damaged: expected {}", expected);
    }

    bool accept(std::string_view token) {
        rest_ = trim(rest_);
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(std::string_view token) {
        if (!accept(token)) damaged(format_text("'{}'", token));
    }

    std::string_view quoted() {
        const char quote = accept("\"") ? '"' : '\'';
        if (quote == '\'') expect("'");
        const std::string_view text = rest_.substr(0, rest_.find(quote));
        rest_.remove_prefix(text.size());
        expect({&quote, 1});
        return text;
    }

    void read_type(NpyHeader& header) {
        if (accept("["))
            throw_input_error("it holds records (a structured array); save one field on its own");
        std::string_view type = quoted();
        header.swapped_bytes = type.starts_with(foreign_order);
        if (type.find_first_of("<>|=") == 0) type.remove_prefix(1);
        header.type = type;
    }

    Shape shape() {
        Shape lengths;
        expect("(");
        while (!accept(")")) {
            int64_t length = 0;
            const auto [end, error] =
                std::from_chars(rest_.data(), rest_.data() + rest_.size(), length);
            if (error != std::errc()) damaged("a shape");
            if (lengths.size() == max_axes)
                throw_input_error("its shape is past the limit of {} axes", max_axes);
            rest_.remove_prefix(end - rest_.data());
            lengths.push_back(length);
            accept("L");
            accept(",");
        }
        return lengths;
    }

    std::string_view rest_;
};

std::string read_bytes(std::istream& input, int64_t count) {
    if (count > bytes_left(input)) throw_input_error("it is cut off inside its header");
    std::string bytes(count, '\0');
    input.read(bytes.data(), count);
    return bytes;
}

}  // namespace

NpyHeader read_npy_header(std::istream& input) {
    const std::string start = read_bytes(input, std::min(bytes_left(input), std::ssize(magic)));
    if (start.starts_with("PK"))
        throw_input_error("it is a zip archive (.npz); give it that extension");
    if (start != magic) throw_input_error("it is not a NumPy .npy file");
    const int version = static_cast<unsigned char>(read_bytes(input, 2)[0]);
    if (version < 1 || version > 3)
        throw_input_error(".npy version {} is unknown; 1 to 3 are read", version);

    int64_t length = 0;
    int shift = 0;
    for (const char byte : read_bytes(input, version == 1 ? 2 : 4)) {
        length |= int64_t{static_cast<unsigned char>(byte)} << shift;
        shift += 8;
    }
    if (length > max_header_bytes)
        throw_input_error("its header claims {} bytes, and the limit is {}", length,
                          max_header_bytes);
    return HeaderParser(read_bytes(input, length)).parse();
}

void write_npy_header(std::ostream& output, std::string_view type, const Shape& shape) {
    const bool has_one_byte = type.substr(1) == "1";
    std::string text = format_text("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   has_one_byte ? '|' : native_order, type, fmt::join(shape, ", "),
                                   shape.size() == 1 ? "," : "");
    constexpr int64_t preamble = std::ssize(magic) + 4;
    const int64_t length = round_up(preamble + std::ssize(text) + 1, 64) - preamble;
    text.resize(length - 1, ' ');
    output << magic << '\1' << '\0' << static_cast<char>(length) << static_cast<char>(length >> 8)
           << text << '\n';
}

}  // namespace runnel
