#include "runnel/io/hdf5/hdf5_reader.hpp"

#include <bit>

#include "runnel/core/text.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

/// How a dataset's elements are read.
struct ElementType {
    /// What HDF5 converts them to, as a type of its own and as a dtype.
    Hdf5Id in_memory;
    DType read_as;
    bool is_bool = false;
};

std::string member_name(hid_t type, unsigned index) {
    char* held = H5Tget_member_name(type, index);
    std::string name = held != nullptr ? held : "";
    H5free_memory(held);
    return name;
}

DType integer_dtype(hid_t type, bool is_signed) {
    const size_t bytes = std::bit_ceil(hdf5(H5Tget_size, type));
    if (bytes > 8) throw_input_error("its integers have more than 64 bits");
    return dtype_with(is_signed ? DTypeKind::signed_integer : DTypeKind::unsigned_integer,
                      static_cast<int64_t>(bytes));
}

ElementType complex_element(hid_t type) {
    constexpr std::array<std::string_view, 2> spellings{"r re real", "i im imag imaginary"};
    std::array<std::string, 2> names;
    bool is_single = true;
    for (unsigned index = 0; index < 2 && hdf5(H5Tget_nmembers, type) == 2; ++index) {
        const Hdf5Id member(H5Tget_member_type, type, index);
        const H5T_class_t kind = hdf5(H5Tget_class, member);
        is_single &= kind == H5T_FLOAT && hdf5(H5Tget_size, member) <= 4;
        const std::string name = member_name(type, index);
        for (size_t part = 0; part < 2 && (kind == H5T_FLOAT || kind == H5T_INTEGER); ++part) {
            if (listed(spellings[part], lower_case(name))) names[part] = name;
        }
    }
    if (names[0].empty() || names[1].empty())
        throw_input_error("it holds records (a compound type); save one field on its own");
    const DType dtype = is_single ? DType::complex64 : DType::complex128;
    Hdf5Id pair(H5Tcreate, H5T_COMPOUND, size_of(dtype));
    for (size_t part = 0; part < 2; ++part)
        hdf5(H5Tinsert, pair, names[part].c_str(), part * size_of(dtype) / 2,
             hdf5_type(real_dtype(dtype)));
    return {std::move(pair), dtype};
}

ElementType element_type(hid_t dataset) {
    const Hdf5Id type(H5Dget_type, dataset);
    const auto plain = [](DType dtype) { return ElementType{hdf5_type(dtype), dtype}; };
    const auto native = [&](bool is_bool) {
        Hdf5Id in_memory(H5Tget_native_type, type, H5T_DIR_ASCEND);
        const bool is_signed = hdf5(H5Tget_class, type) == H5T_ENUM &&
                               hdf5(H5Tget_sign, Hdf5Id(H5Tget_super, type)) == H5T_SGN_2;
        const DType dtype = integer_dtype(in_memory, is_signed);
        return ElementType{std::move(in_memory), dtype, is_bool};
    };
    switch (hdf5(H5Tget_class, type)) {
        case H5T_INTEGER: return plain(integer_dtype(type, hdf5(H5Tget_sign, type) == H5T_SGN_2));
        case H5T_FLOAT:
            return plain(hdf5(H5Tget_size, type) <= 4 ? DType::float32 : DType::float64);
        case H5T_BITFIELD: return native(false);
        case H5T_ENUM:
            return native(hdf5(H5Tget_nmembers, type) == 2 &&
                          listed("FALSE TRUE", member_name(type, 0)) &&
                          listed("FALSE TRUE", member_name(type, 1)));
        case H5T_COMPOUND: return complex_element(type);
        case H5T_STRING: throw_input_error("it holds strings, not numbers");
        case H5T_REFERENCE: throw_input_error("it holds references, not numbers");
        default: throw_input_error("its elements are lists or raw bytes, not numbers");
    }
}

/// HDF5 would take other files' values for these, or make up those that it cannot find.
void require_own_storage(hid_t creation) {
    if (hdf5(H5Pget_layout, creation) != H5D_VIRTUAL && hdf5(H5Pget_external_count, creation) == 0)
        return;
    throw_input_error(
        "its values are in other files (virtual or external storage); copy them into one dataset");
}

void require_known_filters(hid_t creation) {
    for (int index = 0; index < hdf5(H5Pget_nfilters, creation); ++index) {
        std::array<char, 40> name{};
        const H5Z_filter_t filter = hdf5(H5Pget_filter2, creation, index, nullptr, nullptr, nullptr,
                                         name.size() - 1, name.data(), nullptr);
        if (filter <= H5Z_FILTER_SCALEOFFSET) continue;
        throw_input_error(
            "it is packed by the filter {} ('{}'), which Runnel lacks; save it with gzip, or "
            "without compression",
            filter, name.data());
    }
}

class BoxReader {
public:
    BoxReader(Hdf5Id dataset, DatasetBox box)
        : dataset_(std::move(dataset)), box_(std::move(box)), type_(element_type(dataset_)) {
        if (!box_.holds_pairs) return;
        if (kind_of(type_.read_as) != DTypeKind::real)
            throw_input_error("it is damaged: the parts of its complex numbers are not floats");
        type_.read_as = complex_dtype(type_.read_as);
    }

    DType dtype() const { return type_.is_bool ? DType::boolean : type_.read_as; }

    void fill(IndexRange rows, ArrayBuilder& builder) const {
        if (all_rows_of(box_.shape).count == 1)
            return read_piece(box_.start, box_.count, 0, builder);
        const size_t axis =
            std::ranges::find_if(box_.count, [](int64_t length) { return length != 1; }) -
            box_.count.begin();
        // Pieces end where chunks do, so that each chunk is unpacked once.
        constexpr int64_t piece_bytes = 1 << 22;
        const Shape chunk = chunk_shape(dataset_);
        const int64_t row_elements = element_count(with_rows(box_.shape, 1));
        const int64_t piece_rows =
            round_up(ceil_div(piece_bytes, row_elements * size_of(type_.read_as)),
                     chunk.size() > axis ? std::max<int64_t>(1, chunk[axis]) : 1);
        Shape start = box_.start;
        Shape count = box_.count;
        for (int64_t done = 0; done < rows.count; done += count[axis]) {
            start[axis] = box_.start[axis] + rows.first + done;
            count[axis] = std::min(rows.count - done, piece_rows - start[axis] % piece_rows);
            read_piece(start, count, done * row_elements, builder);
        }
    }

private:
    void read_piece(const Shape& start, const Shape& count, int64_t first,
                    ArrayBuilder& builder) const {
        const auto read_to = [&](std::byte* bytes) {
            hdf5(H5Dread, dataset_, type_.in_memory, hdf5_space(count),
                 selected_box(dataset_, start, count), H5P_DEFAULT, bytes);
        };
        if (type_.read_as == builder.dtype())
            return read_to(&builder.bytes()[first * size_of(builder.dtype())]);
        HostArray piece(type_.read_as, {element_count(count) / (box_.holds_pairs ? 2 : 1)});
        read_to(piece.bytes().data());
        builder.store_all(first, piece.bytes(), piece.dtype());
    }

    Hdf5Id dataset_;
    DatasetBox box_;
    ElementType type_;
};

}  // namespace

Hdf5Id open_to_read(const std::filesystem::path& path) {
    std::ifstream readable = open_input(path);
    rewind_input(readable);
    const Hdf5Id access(H5Pcreate, H5P_FILE_ACCESS);
    // Many clusters' file systems have no locks.
    hdf5(H5Pset_file_locking, access, true, true);
    return Hdf5Id(H5Fopen, path.c_str(), H5F_ACC_RDONLY, access);
}

std::string choose_array(const std::vector<std::string>& names, const std::string& asked,
                         const std::string& preferred, std::string_view extension) {
    if (names.empty()) throw_input_error("it holds no arrays");
    if (asked.empty() && names.size() == 1) return names.front();
    const std::string& name = asked.empty() ? preferred : asked;
    if (std::ranges::count(names, name) > 0) return name;
    constexpr size_t max_listed = 20;
    const auto shown = std::span(names).first(std::min(names.size(), max_listed));
    const std::string more = names.size() > max_listed ? " and more" : "";
    if (asked.empty()) {
        throw_input_error("it holds the arrays {}{}; choose one as FILE{}:NAME",
                          fmt::join(shown, ", "), more, extension);
    }
    throw_input_error("it has no array '{}'; {}{}", asked,
                      suggest(asked, {shown.begin(), shown.end()}), more);
}

StoredArray stored_box(Hdf5Id dataset, DatasetBox box) {
    const Hdf5Id creation(H5Dget_create_plist, dataset);
    require_own_storage(creation);
    require_known_filters(creation);
    const Shape shape = box.shape;
    const auto reader = std::make_shared<BoxReader>(std::move(dataset), std::move(box));
    return {reader->dtype(), shape, std::bind_front(&BoxReader::fill, reader)};
}

}  // namespace runnel
