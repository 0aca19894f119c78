#pragma once

#include <filesystem>
#include <istream>
#include <memory>

namespace runnel {

bool names_gzip(const std::filesystem::path& path);

/// The extension in lower case, before any ".gz": ".csv" for "a.CSV.gz".
std::string data_extension(const std::filesystem::path& path);

/// Opens a data file, and unpacks it if its name ends in ".gz". `naming_file` adds its name to
/// errors.
std::unique_ptr<std::istream> open_data(const std::filesystem::path& path);

}  // namespace runnel
