#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <thread>
#include <vector>

namespace runnel {

/// Threads that share large copies, since one core moves a fraction of what a PCIe link does.
class CopyCrew {
public:
    /// The caller's thread is one of them.
    explicit CopyCrew(int threads);
    CopyCrew(const CopyCrew&) = delete;
    CopyCrew& operator=(const CopyCrew&) = delete;
    ~CopyCrew();

    void copy(std::span<const std::byte> from, std::byte* to);

private:
    void copy_blocks();
    void help();

    std::span<const std::byte> from_;
    std::byte* to_ = nullptr;
    /// Blocks of the present copy. Below zero, the helpers go home.
    std::atomic<int> unclaimed_ = 0;
    std::atomic<int> unfinished_ = 0;
    std::vector<std::jthread> helpers_;
};

}  // namespace runnel
