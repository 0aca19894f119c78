#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runnel/core/copy_crew.hpp"

namespace runnel::gl {

class Context;

/// A ring of pinned host memory that large transfers pass through. The device copies one slot while
/// the host's cores fill or empty another. Use it within a turn, after the barriers.
class Staging {
public:
    /// Shorter transfers do not repay pinning the memory.
    static constexpr int64_t min_bytes = int64_t{16} << 20;

    explicit Staging(Context& context);
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging();

    void upload(unsigned buffer, int64_t offset, std::span<const std::byte> data);
    void download(unsigned buffer, int64_t offset, std::span<std::byte> data);

private:
    Context& context_;
    CopyCrew crew_;
    unsigned buffer_ = 0;
    std::byte* mapped_ = nullptr;
};

}  // namespace runnel::gl
