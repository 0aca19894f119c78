#include "runnel/io/streams/offset_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/io/streams/file.hpp"

namespace runnel {
namespace {

[[noreturn]] void throw_read_error() {
    throw_input_error("cannot read it: {}", std::generic_category().message(errno));
}

}  // namespace

OffsetFile::OffsetFile(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) throw_read_error();
}

OffsetFile::OffsetFile(const std::filesystem::path& path, std::filesystem::path destination)
    : destination_(std::move(destination)), descriptor_(open(path.c_str(), O_RDWR | O_CLOEXEC)) {
    if (descriptor_ < 0) throw_write_error(destination_, errno);
}

OffsetFile::~OffsetFile() {
    close(descriptor_);
}

int64_t OffsetFile::size() const {
    const off_t end = lseek(descriptor_, 0, SEEK_END);
    if (end < 0) throw_read_error();
    return end;
}

void OffsetFile::read(int64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw_read_error();
        if (count == 0) throw_input_error("it is cut off");
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void OffsetFile::write(int64_t offset, std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw_write_error(destination_, errno);
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void OffsetFile::resize(int64_t bytes) const {
    if (ftruncate(descriptor_, bytes) != 0) throw_write_error(destination_, errno);
}

void OffsetFile::sync() const {
    if (fsync(descriptor_) != 0) throw_write_error(destination_, errno);
}

}  // namespace runnel
