#include <glm/gtc/packing.hpp>
#include <sstream>

#include "runnel/io/arrays/shared_file.hpp"
#include "runnel/io/formats/formats.hpp"
#include "runnel/io/formats/npy_header.hpp"
#include "runnel/io/streams/file_ranks.hpp"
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
    StorageWalk(Shape shape, bool fortran_order)
        : shape_(std::move(shape)),
          fortran_order_(fortran_order),
          position_(shape_.size()),
          strides_(shape_.size(), 1) {
        for (size_t axis = shape_.size(); axis-- > 1;) {
            strides_[axis - 1] = strides_[axis] * shape_[axis];
        }
    }

    int64_t index() const { return index_; }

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

/// The bytes of some rows, in the file's order. In Fortran order, other rows' lie between them.
class RowBytes {
public:
    RowBytes(std::istream& input, int64_t data_start, const NpyHeader& header, StoredType type,
             IndexRange rows)
        : input_(input) {
        const int64_t unit =
            type.size() * (header.fortran_order ? 1 : element_count(with_rows(header.shape, 1)));
        gap_ = unit * (all_rows_of(header.shape).count - rows.count);
        left_ = run_ = gap_ > 0 ? unit * rows.count : INT64_MAX;
        const std::streampos start = data_start + unit * rows.first;
        if (input.tellg() != start) input.seekg(start);
    }

    void read(std::span<std::byte> bytes) {
        while (!bytes.empty()) {
            if (left_ == 0) {
                input_.seekg(gap_, std::ios::cur);
                left_ = run_;
            }
            const int64_t count = std::min(left_, std::ssize(bytes));
            if (!input_.read(reinterpret_cast<char*>(bytes.data()), count))
                throw_input_error("reading its data failed");
            bytes = bytes.subspan(count);
            left_ -= count;
        }
    }

private:
    std::istream& input_;
    int64_t run_;
    int64_t gap_;
    /// The bytes of the present run that are still to come.
    int64_t left_;
};

/// NumPy takes any byte but 0 as true, and C++ only 1.
void normalize_bools(std::span<std::byte> bools) {
    for (std::byte& value : bools) value = static_cast<std::byte>(value != std::byte{0});
}

/// Reads the next `count` elements into `chunk`, as elements of `type.dtype`.
void read_chunk(RowBytes& input, const NpyHeader& header, StoredType type, int64_t count,
                std::vector<std::byte>& chunk) {
    chunk.resize(count * size_of(type.dtype));
    const int64_t bytes = count * type.size();
    input.read(std::span(chunk).first(bytes));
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

void read_elements(RowBytes input, const NpyHeader& header, StoredType type, IndexRange rows,
                   ArrayBuilder& builder) {
    if (type.dtype == builder.dtype() && !type.is_half && !header.swapped_bytes &&
        !header.fortran_order) {
        input.read(builder.bytes());
        if (type.dtype == DType::boolean) normalize_bools(builder.bytes());
        return;
    }

    constexpr int64_t chunk_elements = 1 << 13;
    const int64_t size = size_of(type.dtype);
    const Shape shape = with_rows(header.shape, rows.count);
    StorageWalk walk(shape, header.fortran_order);
    std::vector<std::byte> chunk;
    for (int64_t left = element_count(shape); left > 0; left -= chunk_elements) {
        const int64_t count = std::min(left, chunk_elements);
        read_chunk(input, header, type, count, chunk);
        // In Fortran order, neighbours in the file are apart in the array.
        const int64_t run = header.fortran_order ? 1 : count;
        for (int64_t at = 0; at < count; at += run) {
            builder.store_all(walk.index(), std::span(chunk).subspan(at * size, run * size),
                              type.dtype);
            walk.advance(run);
        }
    }
}

}  // namespace

StoredArray open_npy(const std::shared_ptr<std::istream>& input) {
    const NpyHeader header = read_npy_header(*input);
    const StoredType type = stored_type(header.type);
    const int64_t claimed = element_count(header.shape) * type.size();
    const int64_t present = bytes_left(*input);
    if (present < claimed) {
        throw_input_error("it is cut off: shape {} needs {} bytes of data, and there are {}",
                          describe(header.shape), claimed, present);
    }

    const int64_t data_start = input->tellg();
    StoredArray stored{
        type.dtype, header.shape, [=](IndexRange rows, ArrayBuilder& builder) {
            read_elements({*input, data_start, header, type, rows}, header, type, rows, builder);
        }};
    if (present > claimed) {
        stored.notes.push_back(format_text("ignored {} bytes after the array", present - claimed));
    }
    return stored;
}

void write_npy_start(std::ostream& output, const HostArray& array) {
    write_npy_header(output, npy_code(array.dtype()), array.shape());
}

PendingFile stage_npy(const std::filesystem::path& path, const ArrayParts& values,
                      Communicator* ranks) {
    std::ostringstream header;
    write_npy_header(header, npy_code(values.dtype), values.shape);
    PendingFile file = pending_on_first_rank(ranks, path, [&](const PendingFile& made) {
        OffsetFile(made.temporary(), path).write(0, std::as_bytes(std::span(header.view())));
    });
    SharedFile shared(file.temporary(), path, ranks);
    shared.write(
        values, {{std::ssize(header.view()), element_count(values.shape) * size_of(values.dtype)}});
    shared.sync();
    on_first_rank(ranks, [&] { file.sync(); });
    return file;
}

}  // namespace runnel
