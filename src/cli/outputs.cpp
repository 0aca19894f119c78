#include "cli/outputs.hpp"

#include <set>

#include "runnel/core/fail.hpp"

namespace runnel::cli {

void require_distinct(const std::vector<std::filesystem::path>& paths) {
    std::set<std::filesystem::path> seen;
    for (const auto& path : paths) {
        if (!seen.insert(weakly_canonical(absolute(path))).second) {
            refuse("{}: two outputs would be written to it", path.string());
        }
    }
}

void commit_all(std::vector<PendingFile>& files) {
    for (PendingFile& file : files) file.commit();
}

}  // namespace runnel::cli
