#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/loading.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

/// The peak resident size of a copy of this process that runs `action`.
template <typename Action>
int64_t peak_bytes_of(const Action& action) {
    malloc_trim(0);
    const pid_t child = fork();
    if (child == 0) {
        try {
            action();
        } catch (...) {
            _exit(1);
        }
        _exit(0);
    }
    int status = 0;
    rusage usage{};
    REQUIRE(wait4(child, &status, 0, &usage) == child);
    REQUIRE(status == 0);
    return int64_t{usage.ru_maxrss} * 1024;
}

}  // namespace

TEST_CASE("loading needs less than twice the memory of its result") {
    if (std::getenv("ASAN_OPTIONS") != nullptr) {
        WARN("Skipped, since AddressSanitizer keeps freed memory.");
        return;
    }
    constexpr int64_t side = 1200;
    constexpr int64_t count = side * side;
    const TempFolder folder;
    const std::string shape = std::to_string(side) + ", " + std::to_string(side);
    folder.write("rows.npy", npy_file("<f8", shape, std::string(count * 8, '\0')));
    folder.write("fortran.npy", npy_file(">f8", shape, std::string(count * 8, '\0'), true));
    stage_array(folder / "square.csv", HostArray({side, side}, std::vector(count, 0.125))).commit();
    stage_array(folder / "colour.png", HostArray(DType::float32, {side, side, 4})).commit();

    const int64_t idle = peak_bytes_of([] {});
    for (const char* name : {"rows.npy", "fortran.npy", "square.csv", "colour.png"}) {
        CAPTURE(name);
        const int64_t peak = peak_bytes_of(
            [&] { load_array(folder / name, {.dtype = DType::float32, .grey = true}); });
        CHECK(peak - idle < 2 * count * size_of(DType::float32));
    }
}
