#include "runnel/io/streams/unpacked_stream.hpp"

#include <vector>

#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

class UnpackedBuffer : public std::streambuf {
public:
    /// A first pass finds the length, and checks the checksum before a reader trusts any byte.
    explicit UnpackedBuffer(std::unique_ptr<Unpacker> unpacker) : unpacker_(std::move(unpacker)) {
        while (const int64_t count = unpacker_->read(chunk_)) length_ += count;
        unpacker_->restart();
    }

private:
    int_type underflow() override {
        const int64_t position = next_position();
        if (position >= length_) return traits_type::eof();
        if (position < chunk_start_) {
            unpacker_->restart();
            chunk_start_ = chunk_end_ = 0;
        }
        while (position >= chunk_end_) {
            chunk_start_ = chunk_end_;
            chunk_end_ += unpacker_->read(chunk_);
            if (chunk_end_ == chunk_start_) throw_input_error("it changed while it was being read");
        }
        setg(chunk_.data(), chunk_.data() + (position - chunk_start_),
             chunk_.data() + (chunk_end_ - chunk_start_));
        return traits_type::to_int_type(*gptr());
    }

    /// A seek only notes the position, so that asking for the length unpacks nothing.
    pos_type seekpos(pos_type position, std::ios::openmode) override {
        sought_ = position;
        setg(nullptr, nullptr, nullptr);
        return position;
    }

    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
        if (from == std::ios::cur) offset += next_position();
        if (from == std::ios::end) offset += length_;
        return seekpos(offset, mode);
    }

    int64_t next_position() const {
        return gptr() == nullptr ? sought_ : chunk_start_ + (gptr() - eback());
    }

    std::unique_ptr<Unpacker> unpacker_;
    std::vector<char> chunk_ = std::vector<char>(size_t{1} << 16);
    int64_t length_ = 0;
    int64_t chunk_start_ = 0;
    int64_t chunk_end_ = 0;
    int64_t sought_ = 0;
};

class UnpackedStream : public std::istream {
public:
    explicit UnpackedStream(std::unique_ptr<Unpacker> unpacker)
        : std::istream(nullptr), buffer_(std::move(unpacker)) {
        rdbuf(&buffer_);
    }

private:
    UnpackedBuffer buffer_;
};

}  // namespace

std::unique_ptr<std::istream> unpacked_stream(std::unique_ptr<Unpacker> unpacker) {
    return std::make_unique<UnpackedStream>(std::move(unpacker));
}

}  // namespace runnel
