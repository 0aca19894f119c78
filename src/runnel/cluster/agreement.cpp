#include "runnel/cluster/agreement.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/array_file.hpp"

namespace runnel {
namespace {

/// Collective. The first rank whose text is not rank 0's, or 0 if there is none.
int64_t first_dissenter(Communicator& ranks, std::string_view own) {
    const std::vector<uint64_t> hashes = gather_values(ranks, stable_hash(own));
    const auto other =
        std::ranges::find_if(hashes, [&](uint64_t hash) { return hash != hashes[0]; });
    return other == hashes.end() ? 0 : other - hashes.begin();
}

uint64_t hash_of_contents(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string block(size_t{1} << 20, '\0');
    uint64_t hash = 0;
    while (file.read(block.data(), std::ssize(block)).gcount() > 0)
        hash = stable_hash(std::string_view(block).substr(0, file.gcount()), hash);
    return hash;
}

}  // namespace

void require_same(Communicator& ranks, std::string_view what, std::string_view own) {
    const int64_t other = first_dissenter(ranks, own);
    if (other == 0) return;
    throw_input_error(
        "ranks 0 and {} have different {}, and all ranks share one run. RUNNEL_MPI=0 runs "
        "independent copies instead",
        other, what);
}

void require_same_file(Communicator& ranks, const std::filesystem::path& path) {
    // A shared file system shows every host the same inode, but each under its own device number.
    struct stat status {};
    const bool exists = stat(path.c_str(), &status) == 0;
    const std::string identity = format_text("{} {} {} {}", status.st_ino, status.st_size,
                                             status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    if (first_dissenter(ranks, identity) == 0) return;
    if (!exists) throw_input_error("{}: only other ranks have such a file", path.string());
    require_same(ranks, "contents in " + path.string(), std::to_string(hash_of_contents(path)));
}

void require_same_sketch(Communicator& ranks, const Sketch& sketch) {
    require_same(ranks, "sketches", std::to_string(sketch.digest));
    for (const auto& [field, file] : sketch.data_files) {
        if (!file.is_embedded && !file.bytes) require_same_file(ranks, file_of_source(file.source));
    }
    for (const char* name : {"RUNNEL_SHARES", "RUNNEL_SELF_EXCHANGE"}) {
        const char* value = std::getenv(name);
        require_same(ranks, format_text("values of {}", name), value == nullptr ? "" : value);
    }
}

}  // namespace runnel
