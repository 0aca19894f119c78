#include "runnel/io/hdf5/hdf5_calls.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

hid_t native_hdf5_type(DType dtype) {
    switch (dtype) {
        case DType::int8: return H5T_NATIVE_INT8;
        case DType::int16: return H5T_NATIVE_INT16;
        case DType::int32: return H5T_NATIVE_INT32;
        case DType::int64: return H5T_NATIVE_INT64;
        case DType::uint8: return H5T_NATIVE_UINT8;
        case DType::uint16: return H5T_NATIVE_UINT16;
        case DType::uint32: return H5T_NATIVE_UINT32;
        case DType::uint64: return H5T_NATIVE_UINT64;
        case DType::float32: return H5T_NATIVE_FLOAT;
        default: return H5T_NATIVE_DOUBLE;
    }
}

/// The attribute and the number of its values, if the object has one whose type is of these
/// classes.
std::optional<std::pair<Hdf5Id, int64_t>> open_attribute(hid_t object, const char* name,
                                                         H5T_class_t one, H5T_class_t other) {
    if (hdf5(H5Aexists, object, name) == 0) return std::nullopt;
    Hdf5Id attribute(H5Aopen, object, name, H5P_DEFAULT);
    const H5T_class_t kind = hdf5(H5Tget_class, Hdf5Id(H5Aget_type, attribute));
    const int64_t count = hdf5(H5Sget_simple_extent_npoints, Hdf5Id(H5Aget_space, attribute));
    constexpr int64_t max_values = 1 << 16;
    if ((kind != one && kind != other) || count < 1 || count > max_values) return std::nullopt;
    return std::pair(std::move(attribute), count);
}

}  // namespace

void throw_hdf5_error() {
    std::string cause = "unknown error";
    const H5E_walk2_t take_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) {
        if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &cause);
    if (cause.starts_with("file signature not found")) throw_input_error("it is not an HDF5 file");
    if (cause.starts_with("truncated file")) throw_input_error("it is cut off");
    if (cause.starts_with("file is already open") || cause.starts_with("unable to lock"))
        throw_input_error("another program is writing it, or ended without closing it");
    throw_input_error("it is damaged, or needs more than HDF5 {}.{} has: {:.200}", H5_VERS_MAJOR,
                      H5_VERS_MINOR, cause.substr(0, cause.find('\n')));
}

Hdf5Id hdf5_type(DType dtype) {
    if (dtype == DType::boolean) {
        Hdf5Id type(H5Tenum_create, H5T_NATIVE_INT8);
        for (const int8_t value : {int8_t{0}, int8_t{1}})
            hdf5(H5Tenum_insert, type, value == 0 ? "FALSE" : "TRUE", &value);
        return type;
    }
    if (!is_complex(dtype)) return Hdf5Id(H5Tcopy, native_hdf5_type(dtype));
    Hdf5Id type(H5Tcreate, H5T_COMPOUND, size_of(dtype));
    hdf5(H5Tinsert, type, "r", 0, native_hdf5_type(real_dtype(dtype)));
    hdf5(H5Tinsert, type, "i", size_of(dtype) / 2, native_hdf5_type(real_dtype(dtype)));
    return type;
}

Hdf5Id hdf5_space(const Shape& shape) {
    if (shape.empty()) return Hdf5Id(H5Screate, H5S_SCALAR);
    return Hdf5Id(H5Screate_simple, shape.size(), dims_of(shape).data(), nullptr);
}

Shape dataset_shape(hid_t dataset) {
    const Hdf5Id space(H5Dget_space, dataset);
    if (hdf5(H5Sget_simple_extent_type, space) == H5S_NULL) return {0};
    Hdf5Dims dims(hdf5(H5Sget_simple_extent_ndims, space));
    Hdf5Dims limits = dims;
    hdf5(H5Sget_simple_extent_dims, space, dims.data(), limits.data());
    // HDF5 1.10 would make up the values that such a dataset lacks.
    if (!std::ranges::equal(dims, limits, std::less_equal()))
        throw_input_error("it is damaged: an array is past its own greatest size");
    return {dims.begin(), dims.end()};
}

Shape chunk_shape(hid_t dataset) {
    const Hdf5Id creation(H5Dget_create_plist, dataset);
    if (hdf5(H5Pget_layout, creation) != H5D_CHUNKED) return {};
    Hdf5Dims dims(H5S_MAX_RANK);
    dims.resize(hdf5(H5Pget_chunk, creation, H5S_MAX_RANK, dims.data()));
    return {dims.begin(), dims.end()};
}

Hdf5Id selected_box(hid_t dataset, const Shape& start, const Shape& count) {
    Hdf5Id space(H5Dget_space, dataset);
    if (count.empty()) return space;
    hdf5(H5Sselect_hyperslab, space, H5S_SELECT_SET, dims_of(start).data(), nullptr,
         dims_of(count).data(), nullptr);
    return space;
}

H5I_type_t object_kind(hid_t parent, const std::string& path) {
    H5I_type_t kind = H5I_GROUP;
    // HDF5 fails if asked about a path whose parents are missing.
    for (size_t end = 0; end != std::string::npos;) {
        end = path.find('/', end + 1);
        const std::string start = path.substr(0, end);
        if (kind != H5I_GROUP || hdf5(H5Lexists, parent, start.c_str(), H5P_DEFAULT) == 0)
            return H5I_BADID;
        kind = hdf5(H5Iget_type, Hdf5Id(H5Oopen, parent, start.c_str(), H5P_DEFAULT));
    }
    return kind;
}

std::vector<std::string> datasets_below(hid_t group) {
    std::vector<std::string> paths;
    const H5L_iterate_t add = [](hid_t, const char* path, const H5L_info_t* link, void* list) {
        if (link->type == H5L_TYPE_HARD)
            static_cast<std::vector<std::string>*>(list)->emplace_back(path);
        return 0;
    };
    hdf5(H5Lvisit, group, H5_INDEX_NAME, H5_ITER_INC, add, &paths);
    std::erase_if(paths, [&](const auto& path) { return object_kind(group, path) != H5I_DATASET; });
    return paths;
}

std::vector<double> attribute_numbers(hid_t object, const char* name) {
    const auto attribute = open_attribute(object, name, H5T_INTEGER, H5T_FLOAT);
    if (!attribute) return {};
    std::vector<double> numbers(attribute->second);
    hdf5(H5Aread, attribute->first, H5T_NATIVE_DOUBLE, numbers.data());
    return numbers;
}

std::string attribute_text(hid_t object, const char* name) {
    const auto attribute = open_attribute(object, name, H5T_STRING, H5T_STRING);
    if (!attribute || attribute->second != 1) return "";
    const Hdf5Id type(H5Aget_type, attribute->first);
    if (hdf5(H5Tis_variable_str, type) > 0) {
        char* held = nullptr;
        hdf5(H5Aread, attribute->first, type, static_cast<void*>(&held));
        std::string text = held != nullptr ? held : "";
        H5free_memory(held);
        return text;
    }
    std::string text(hdf5(H5Tget_size, type), '\0');
    hdf5(H5Aread, attribute->first, type, text.data());
    return text.substr(0, text.find('\0'));
}

}  // namespace runnel
