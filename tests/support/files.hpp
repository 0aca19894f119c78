#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace runnel::test {

/// A path under RUNNEL_TEST_DATA. Only for test cases tagged [data].
std::filesystem::path data_file(const std::string& relative);

std::string contents_of(const std::filesystem::path& path);

/// A fresh folder that is removed with everything in it.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    /// Creates the file, and the folders above it, and returns its path.
    std::filesystem::path write(const std::string& name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

}  // namespace runnel::test
