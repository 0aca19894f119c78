#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <thread>
#include <vector>

namespace runnel {

/// A thread pool for large copies, since one core cannot keep up with a PCIe link.
class CopyCrew {
public:
    /// `threads` includes the thread that calls copy().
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
    /// Blocks of the current copy that no thread has started. A negative count stops the pool.
    std::atomic<int> unclaimed_ = 0;
    std::atomic<int> unfinished_ = 0;
    std::vector<std::jthread> helpers_;
};

}  // namespace runnel
