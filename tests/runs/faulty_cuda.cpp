// Stands in for libcuda.so.1, with one device whose UUID is zero. The function that FAULT names
// fails. Memory is exported as a pipe, whose other end tells whether it has been closed.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

using Allocation = unsigned long long;

int status_of(const char* function) {
    if (std::string_view(function) != std::getenv("FAULT")) return 0;
    std::fprintf(stderr, "%s refused\n", function);
    return 1;
}

int next_descriptor() {
    static std::array ends{-1, -1};
    char byte = 0;
    if (ends[0] >= 0 && read(ends[0], &byte, 1) != 0) std::fputs("descriptor leaked\n", stderr);
    close(ends[0]);
    if (pipe2(ends.data(), O_NONBLOCK) != 0) std::abort();
    return ends[1];
}

}  // namespace

extern "C" {

int cuInit(unsigned /*flags*/) {
    return status_of(__func__);
}

int cuDeviceGet(int* device, int index) {
    *device = index;
    return index == 0 ? 0 : 1;
}

int cuDeviceGetUuid(unsigned char* uuid, int /*device*/) {
    std::memset(uuid, 0, 16);
    return status_of(__func__);
}

int cuMemCreate(Allocation* /*made*/, size_t /*bytes*/, const void* /*wishes*/,
                unsigned long long /*flags*/) {
    return status_of(__func__);
}

int cuMemExportToShareableHandle(int* descriptor, Allocation /*allocation*/, int /*kind*/,
                                 unsigned long long /*flags*/) {
    if (status_of(__func__) != 0) return 1;
    *descriptor = next_descriptor();
    return 0;
}

int cuMemRelease(Allocation /*allocation*/) {
    return 0;
}
}
