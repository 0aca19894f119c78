#include "runnel/io/streams/output_paths.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

namespace fs = std::filesystem;

/// The most symbolic links to follow, as in Linux. It ends a loop of links.
constexpr int max_links = 40;

}  // namespace

fs::path real_path_of(const fs::path& path) {
    std::error_code error;
    fs::path target = fs::absolute(path, error);
    // weakly_canonical stops at a link whose target does not exist yet.
    for (int links = 0; links < max_links && fs::is_symlink(target, error); ++links) {
        target = target.parent_path() / fs::read_symlink(target, error);
    }
    const fs::path real = fs::weakly_canonical(target, error);
    return error ? target : real;
}

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored) || real_path_of(a) == real_path_of(b);
}

bool same_bytes(const fs::path& a, const fs::path& b) {
    std::ifstream first(a, std::ios::binary);
    std::ifstream second(b, std::ios::binary);
    using Bytes = std::istreambuf_iterator<char>;
    return first && second && std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

bool is_taken(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

bool has_contents(const fs::path& path) {
    std::error_code error;
    return fs::file_size(path, error) > 0 && !error;
}

std::string move_aside(const fs::path& path, std::string_view reason) {
    std::error_code error;
    const fs::path old = fs::is_symlink(path, error) ? real_path_of(path) : path;
    for (int number = 1;; ++number) {
        const fs::path aside = old.parent_path() / format_text("{}.old-{}{}", old.stem().string(),
                                                               number, old.extension().string());
        if (is_taken(aside)) continue;
        fs::rename(old, aside, error);
        if (error) throw_run_error("{}: cannot move it aside: {}", path.string(), error.message());
        return format_text("{} {}, so it was moved aside to {}", path.string(), reason,
                           aside.string());
    }
}

}  // namespace runnel
