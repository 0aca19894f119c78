#include "runnel/core/copy_crew.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <system_error>

#include "runnel/core/shape.hpp"

namespace runnel {
namespace {

constexpr int64_t block_bytes = int64_t{1} << 18;
/// How long an idle thread spins. A transfer's next chunk comes sooner than a sleeper would wake.
constexpr std::chrono::milliseconds spin_time{1};

}  // namespace

CopyCrew::CopyCrew(int threads) {
    helpers_.reserve(threads);
    try {
        while (std::ssize(helpers_) + 1 < threads) helpers_.emplace_back([this] { help(); });
    } catch (const std::system_error&) {
        // If the system refuses more threads, those that did start share the work.
    }
}

CopyCrew::~CopyCrew() {
    unclaimed_ = -1;
    unclaimed_.notify_all();
}

void CopyCrew::copy(std::span<const std::byte> from, std::byte* to) {
    from_ = from;
    to_ = to;
    unclaimed_ = unfinished_ = static_cast<int>(ceil_div(std::ssize(from), block_bytes));
    unclaimed_.notify_all();
    copy_blocks();
    while (unfinished_ > 0) std::this_thread::yield();
}

void CopyCrew::copy_blocks() {
    for (int left = unclaimed_; left > 0; left = unclaimed_) {
        if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
        const int64_t first = (left - 1) * block_bytes;
        std::memcpy(to_ + first, from_.data() + first,
                    std::min(block_bytes, std::ssize(from_) - first));
        --unfinished_;
    }
}

void CopyCrew::help() {
    while (unclaimed_ >= 0) {
        copy_blocks();
        const auto sleep_at = std::chrono::steady_clock::now() + spin_time;
        while (unclaimed_ == 0 && std::chrono::steady_clock::now() < sleep_at) {
            std::this_thread::yield();
        }
        unclaimed_.wait(0);
    }
}

}  // namespace runnel
