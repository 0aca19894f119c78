#pragma once

#include <numeric>

#include "runnel/io/array_file.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace runnel::test {

using Numbers = std::vector<double>;

inline Numbers numbers_of(const HostArray& array) {
    const HostArray wide = convert(array, DType::float64);
    return {wide.values<double>().begin(), wide.values<double>().end()};
}

inline double sum_of(const HostArray& array) {
    const Numbers numbers = numbers_of(array);
    return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

/// Loads `contents` as the file that `source` names, which may also choose columns.
inline LoadedArray load_bytes(const std::string& source, std::string_view contents,
                              const LoadOptions& options = {}) {
    const TempFolder folder;
    folder.write(source.substr(0, source.find(':')), contents);
    return load_array(folder / source, options);
}

/// Why loading is refused. The message must name the file.
inline std::string refusal_of(const std::string& source, std::string_view contents,
                              const LoadOptions& options = {}) {
    std::string message = error_of([&] { load_bytes(source, contents, options); });
    CHECK_THAT(message, mentions(source.substr(0, source.find(':'))));
    return message;
}

inline std::string saved_bytes(const std::string& name, const HostArray& array,
                               const std::map<std::string, std::string>& params = {}) {
    const TempFolder folder;
    stage_array(folder / name, array, {params}).commit();
    return contents_of(folder / name);
}

/// A version 1 .npy file, laid out from the format's description.
inline std::string npy_file(const std::string& type, const std::string& shape,
                            std::string_view data, bool fortran_order = false) {
    const std::string header = "{'descr': '" + type +
                               "', 'fortran_order': " + (fortran_order ? "True" : "False") +
                               ", 'shape': (" + shape + "), }\n";
    return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
           std::string(data);
}

}  // namespace runnel::test
