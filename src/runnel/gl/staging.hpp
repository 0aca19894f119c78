#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runnel/core/copy_crew.hpp"

namespace runnel::gl {

class Context;

/// A ring of pinned host memory that large transfers pass through. The device copies one slot while
/// the host's cores fill or empty another. Use it under a `StateGuard`, after the barriers.
class Staging {
public:
    /// Smaller transfers do not repay the cost of pinning memory.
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
