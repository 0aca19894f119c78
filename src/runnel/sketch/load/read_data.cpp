#include "runnel/sketch/load/read_data.hpp"

namespace runnel {

void read_data_files(const TomlValue& /*root*/, const std::filesystem::path& /*folder*/,
                     const FileReader& /*read*/, Sketch& /*sketch*/) {}

}  // namespace runnel
