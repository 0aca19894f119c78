#include <glm/gtc/packing.hpp>

#include "runnel/io/arrays/array_builder.hpp"
#include "runnel/io/formats/formats.hpp"
#include "runnel/io/formats/npy_header.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

/// NumPy's code for the dtype, without the byte order: "b1", "i8", "c16".
std::string npy_code(DType dtype) {
    constexpr std::string_view kind_letters = "buifc";
    return format_text("{}{}", kind_letters[static_cast<size_t>(kind_of(dtype))], size_of(dtype));
}

struct StoredType {
    DType dtype;
    /// The file holds float16, which widens to `dtype`.
    bool is_half = false;

    int64_t size() const { return is_half ? 2 : size_of(dtype); }
};

StoredType stored_type(const std::string& code) {
    if (code == "f2") return {DType::float32, true};
    for (size_t index = 0; index < dtype_count; ++index) {
        if (npy_code(static_cast<DType>(index)) == code) return {static_cast<DType>(index)};
    }
    switch (code[0]) {
        case 'O': throw_input_error("it holds pickled Python objects, not numbers");
        case 'S':
        case 'U': throw_input_error("it holds strings, not numbers");
        case 'V': throw_input_error("it holds raw records, not numbers");
        case 'M':
        case 'm': throw_input_error("it holds dates or time spans, not numbers");
        default:
            throw_input_error("its element type '{}' is not supported; save it as float64", code);
    }
}

/// Tracks where each element of the file, in C or Fortran order, goes in a row-major array.
class StorageWalk {
public:
    explicit StorageWalk(const NpyHeader& header)
        : shape_(header.shape),
          fortran_order_(header.fortran_order),
          position_(shape_.size()),
          strides_(shape_.size(), 1) {
        for (size_t axis = shape_.size(); axis-- > 1;) {
            strides_[axis - 1] = strides_[axis] * shape_[axis];
        }
    }

    int64_t index() const { return index_; }
    const Shape& position() const { return position_; }

    void advance(int64_t count) {
        for (size_t turn = 0; turn < shape_.size(); ++turn) {
            const size_t axis = fortran_order_ ? turn : shape_.size() - 1 - turn;
            index_ += count * strides_[axis];
            position_[axis] += count;
            if (position_[axis] < shape_[axis]) return;
            count = position_[axis] / shape_[axis];
            index_ -= count * shape_[axis] * strides_[axis];
            position_[axis] -= count * shape_[axis];
        }
    }

private:
    Shape shape_;
    bool fortran_order_;
    Shape position_;
    Shape strides_;
    int64_t index_ = 0;
};

void read_exactly(std::istream& input, void* bytes, int64_t count) {
    if (!input.read(static_cast<char*>(bytes), count)) throw_input_error("reading its data failed");
}

/// NumPy takes any byte but 0 as true, and C++ only 1.
void normalize_bools(std::span<std::byte> bools) {
    for (std::byte& value : bools) value = static_cast<std::byte>(value != std::byte{0});
}

/// Reads the next `count` elements into `chunk`, as elements of `type.dtype`.
void read_chunk(std::istream& input, const NpyHeader& header, StoredType type, int64_t count,
                std::vector<std::byte>& chunk) {
    chunk.resize(count * size_of(type.dtype));
    const int64_t bytes = count * type.size();
    read_exactly(input, chunk.data(), bytes);
    const int64_t part = is_complex(type.dtype) ? type.size() / 2 : type.size();
    for (int64_t at = 0; header.swapped_bytes && at < bytes; at += part) {
        std::reverse(&chunk[at], &chunk[at] + part);
    }
    if (type.dtype == DType::boolean) normalize_bools(chunk);
    // Widening from the end overwrites no element that is still to come.
    for (int64_t at = type.is_half ? count : 0; at-- > 0;) {
        uint16_t bits = 0;
        std::memcpy(&bits, &chunk[at * sizeof bits], sizeof bits);
        const float value = glm::unpackHalf1x16(bits);
        std::memcpy(&chunk[at * sizeof value], &value, sizeof value);
    }
}

HostArray read_elements(std::istream& input, const NpyHeader& header, StoredType type,
                        DType dtype) {
    ArrayBuilder builder(dtype, header.shape);
    if (type.dtype == dtype && !type.is_half && !header.swapped_bytes && !header.fortran_order) {
        HostArray array = builder.finish();
        read_exactly(input, array.bytes().data(), std::ssize(array.bytes()));
        if (dtype == DType::boolean) normalize_bools(array.bytes());
        return array;
    }

    constexpr int64_t chunk_elements = 1 << 13;
    const int64_t size = size_of(type.dtype);
    StorageWalk walk(header);
    std::vector<std::byte> chunk;
    for (int64_t left = element_count(header.shape); left > 0; left -= chunk_elements) {
        const int64_t count = std::min(left, chunk_elements);
        read_chunk(input, header, type, count, chunk);
        // In Fortran order, neighbours in the file are apart in the array.
        const int64_t run = header.fortran_order ? 1 : count;
        for (int64_t at = 0; at < count; at += run) {
            const auto elements = std::span(chunk).subspan(at * size, run * size);
            const int64_t stored = builder.set_all(walk.index(), elements, type.dtype);
            walk.advance(stored);
            if (stored == run) continue;
            builder.refuse_value(load_number(type.dtype, &elements[stored * size]),
                                 format_text("[{}]", fmt::join(walk.position(), ", ")));
        }
    }
    return builder.finish();
}

}  // namespace

LoadedArray read_npy(std::istream& input, const LoadOptions& options) {
    const NpyHeader header = read_npy_header(input);
    const StoredType type = stored_type(header.type);
    const int64_t claimed = element_count(header.shape) * type.size();
    const int64_t present = bytes_left(input);
    if (present < claimed) {
        throw_input_error("it is cut off: shape {} needs {} bytes of data, and there are {}",
                          describe(header.shape), claimed, present);
    }

    const DType dtype = options.dtype.value_or(type.dtype);
    LoadedArray loaded{read_elements(input, header, type, dtype), Content::array};
    if (present > claimed) {
        loaded.notes.push_back(format_text("ignored {} bytes after the array", present - claimed));
    }
    return loaded;
}

void write_npy_start(std::ostream& output, const HostArray& array) {
    write_npy_header(output, npy_code(array.dtype()), array.shape());
}

void write_npy(std::ostream& output, const HostArray& array) {
    write_npy_start(output, array);
    output.write(reinterpret_cast<const char*>(array.bytes().data()), std::ssize(array.bytes()));
}

}  // namespace runnel
