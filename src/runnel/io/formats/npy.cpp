#include <array>
#include <glm/gtc/packing.hpp>

#include "runnel/io/arrays/array_builder.hpp"
#include "runnel/io/formats/formats.hpp"
#include "runnel/io/formats/npy_header.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

template <typename Stored>
std::complex<double> decode(const char* bytes) {
    Stored value{};
    std::memcpy(&value, bytes, sizeof value);
    if constexpr (std::is_arithmetic_v<Stored>) {
        return static_cast<double>(value);
    } else {
        return value;
    }
}

std::complex<double> decode_bool(const char* bytes) {
    return *bytes != 0 ? 1 : 0;
}

std::complex<double> decode_half(const char* bytes) {
    uint16_t bits = 0;
    std::memcpy(&bits, bytes, sizeof bits);
    return glm::unpackHalf1x16(bits);
}

struct StoredType {
    std::string_view code;
    int64_t size;
    DType nearest;
    std::complex<double> (*decode)(const char*);

    bool is_exactly(DType dtype) const { return dtype == nearest && size == size_of(dtype); }
};

constexpr std::array<StoredType, 14> stored_types{{
    {"b1", 1, DType::int32, decode_bool},
    {"i1", 1, DType::int32, decode<int8_t>},
    {"i2", 2, DType::int32, decode<int16_t>},
    {"i4", 4, DType::int32, decode<int32_t>},
    {"i8", 8, DType::int32, decode<int64_t>},
    {"u1", 1, DType::int32, decode<uint8_t>},
    {"u2", 2, DType::int32, decode<uint16_t>},
    {"u4", 4, DType::uint32, decode<uint32_t>},
    {"u8", 8, DType::uint32, decode<uint64_t>},
    {"f2", 2, DType::float32, decode_half},
    {"f4", 4, DType::float32, decode<float>},
    {"f8", 8, DType::float64, decode<double>},
    {"c8", 8, DType::complex64, decode<std::complex<float>>},
    {"c16", 16, DType::complex64, decode<std::complex<double>>},
}};

const StoredType& stored_type(const std::string& code) {
    for (const StoredType& type : stored_types) {
        if (type.code == code) return type;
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

    void advance() {
        for (size_t turn = 0; turn < shape_.size(); ++turn) {
            const size_t axis = fortran_order_ ? turn : shape_.size() - 1 - turn;
            index_ += strides_[axis];
            if (++position_[axis] < shape_[axis]) return;
            index_ -= strides_[axis] * shape_[axis];
            position_[axis] = 0;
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

HostArray read_elements(std::istream& input, const NpyHeader& header, const StoredType& type,
                        DType dtype) {
    ArrayBuilder builder(dtype, header.shape);
    const int64_t total_bytes = element_count(header.shape) * type.size;
    if (total_bytes == 0) return builder.finish();
    if (type.is_exactly(dtype) && !header.swapped_bytes && !header.fortran_order) {
        HostArray array = builder.finish();
        read_exactly(input, array.bytes().data(), total_bytes);
        return array;
    }

    const int64_t word = type.nearest == DType::complex64 ? type.size / 2 : type.size;
    StorageWalk walk(header);
    std::vector<char> chunk(size_t{1} << 16);
    for (int64_t done = 0; done < total_bytes; done += std::ssize(chunk)) {
        const int64_t count = std::min(std::ssize(chunk), total_bytes - done);
        read_exactly(input, chunk.data(), count);
        for (int64_t at = 0; header.swapped_bytes && at < count; at += word) {
            std::reverse(&chunk[at], &chunk[at] + word);
        }
        for (int64_t at = 0; at < count; at += type.size, walk.advance()) {
            const std::complex<double> value = type.decode(&chunk[at]);
            if (!builder.set(walk.index(), value)) {
                builder.refuse_value(value, format_text("[{}]", fmt::join(walk.position(), ", ")));
            }
        }
    }
    return builder.finish();
}

}  // namespace

LoadedArray read_npy(std::istream& input, const LoadOptions& options) {
    const NpyHeader header = read_npy_header(input);
    const StoredType& type = stored_type(header.type);
    const int64_t claimed = element_count(header.shape) * type.size;
    const int64_t present = bytes_left(input);
    if (present < claimed) {
        throw_input_error("it is cut off: shape {} needs {} bytes of data, and there are {}",
                          describe(header.shape), claimed, present);
    }

    const DType dtype = options.dtype.value_or(type.nearest);
    LoadedArray loaded{read_elements(input, header, type, dtype), Content::array};
    if (type.code == "c16" && dtype == DType::complex64) {
        loaded.notes.emplace_back("complex128 was narrowed to complex64");
    }
    if (present > claimed) {
        loaded.notes.push_back(format_text("ignored {} bytes after the array", present - claimed));
    }
    return loaded;
}

void write_npy_start(std::ostream& output, const HostArray& array) {
    for (const StoredType& type : stored_types) {
        if (type.is_exactly(array.dtype())) write_npy_header(output, type.code, array.shape());
    }
}

void write_npy(std::ostream& output, const HostArray& array) {
    write_npy_start(output, array);
    output.write(reinterpret_cast<const char*>(array.bytes().data()), std::ssize(array.bytes()));
}

}  // namespace runnel
