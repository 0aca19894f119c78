#include "cli/outputs.hpp"

#include <set>

#include "runnel/core/fail.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel::cli {

void require_distinct(const std::vector<std::filesystem::path>& paths) {
    std::set<std::pair<std::filesystem::path, std::string>> seen;
    for (const auto& path : paths) {
        const OutputTarget target = output_target(path);
        if (!seen.emplace(real_path_of(target.file), target.array).second) {
            throw_input_error("{}: two outputs would be written to it; give each its own name",
                              path.string());
        }
    }
}

void commit_all(std::vector<PendingFile>& files) {
    for (PendingFile& file : files) file.commit();
}

}  // namespace runnel::cli
