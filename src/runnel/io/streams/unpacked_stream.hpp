#pragma once

#include <cstdint>
#include <istream>
#include <memory>
#include <span>

namespace runnel {

/// A decompressor, which can only go forward or start again. It throws on damaged data.
class Unpacker {
public:
    virtual ~Unpacker() = default;
    virtual void restart() = 0;
    /// Fills the start of `bytes`, and returns the count, which is 0 at the end.
    virtual int64_t read(std::span<char> bytes) = 0;
};

/// The unpacked bytes as a stream that can seek, without holding them all in memory.
std::unique_ptr<std::istream> unpacked_stream(std::unique_ptr<Unpacker> unpacker);

}  // namespace runnel
