#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace runnel::test {

std::filesystem::path data_file(const std::string& relative) {
    const char* folder = std::getenv("RUNNEL_TEST_DATA");
    if (folder == nullptr) throw std::runtime_error("this test needs RUNNEL_TEST_DATA");
    return std::filesystem::absolute(folder) / relative;
}

std::string contents_of(const std::filesystem::path& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    return contents.str();
}

TempFolder::TempFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "runnel-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
    path_ = pattern;
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::string& name, std::string_view contents) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file;
}

}  // namespace runnel::test
