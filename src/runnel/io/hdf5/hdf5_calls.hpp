#pragma once

#include <hdf5.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runnel/core/dtype.hpp"
#include "runnel/core/shape.hpp"

// HDF5's C interface, with exceptions for its errors. Only this folder includes it.

namespace runnel {

/// Throws an InputError with the cause of the HDF5 call that has just failed.
[[noreturn]] void throw_hdf5_error();

/// Calls a function of HDF5, and throws if it fails.
template <typename Function, typename... Arguments>
auto hdf5(Function function, const Arguments&... arguments) {
    // Each thread would otherwise print HDF5's stack of errors.
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const auto result = function(arguments...);
    if constexpr (!std::is_unsigned_v<decltype(result)>) {
        if (static_cast<int64_t>(result) < 0) throw_hdf5_error();
    }
    return result;
}

/// An open file, group, dataset, attribute, type, dataspace or property list.
class Hdf5Id {
public:
    Hdf5Id() = default;
    /// Calls the function that opens or creates it.
    template <typename Result, typename... Parameters, typename... Arguments>
    explicit Hdf5Id(Result (*open)(Parameters...), const Arguments&... arguments)
        : id_(hdf5(open, arguments...)) {}
    Hdf5Id(Hdf5Id&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
    Hdf5Id& operator=(Hdf5Id&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Hdf5Id() {
        if (id_ >= 0) H5Idec_ref(id_);
    }

    operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)

private:
    hid_t id_ = H5I_INVALID_HID;
};

using Hdf5Dims = std::vector<hsize_t>;

inline Hdf5Dims dims_of(const Shape& shape) {
    return {shape.begin(), shape.end()};
}

/// The type that h5py gives the dtype: an enum for bools, and a compound of `r` and `i` for complex
/// numbers.
Hdf5Id hdf5_type(DType dtype);
Hdf5Id hdf5_space(const Shape& shape);
/// A dataset with no dataspace, as `h5py.Empty` makes, has one axis of length 0.
Shape dataset_shape(hid_t dataset);
/// The dataset's chunk, or no axes if it is not chunked.
Shape chunk_shape(hid_t dataset);
/// The dataset's space, with a box of it selected.
Hdf5Id selected_box(hid_t dataset, const Shape& start, const Shape& count);

/// What the path leads to: H5I_GROUP, H5I_DATASET or H5I_DATATYPE, or H5I_BADID if there is
/// nothing.
H5I_type_t object_kind(hid_t parent, const std::string& path);
/// The paths of all the datasets in and below a group.
std::vector<std::string> datasets_below(hid_t group);

/// An attribute's numbers. Empty if it is absent, or is not numeric.
std::vector<double> attribute_numbers(hid_t object, const char* name);
/// An attribute's text. Empty if it is absent, or is not one string.
std::string attribute_text(hid_t object, const char* name);

}  // namespace runnel
