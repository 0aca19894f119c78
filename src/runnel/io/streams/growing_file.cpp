#include "runnel/io/streams/growing_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "runnel/io/streams/file.hpp"

namespace runnel {

GrowingFile::GrowingFile(std::filesystem::path path, int64_t kept_bytes)
    : path_(std::move(path)), size_(kept_bytes) {
    if (truncate(path_.c_str(), size_) != 0) throw_write_error(path_, errno);
    descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor_ < 0) throw_write_error(path_, errno);
}

GrowingFile::~GrowingFile() {
    close(descriptor_);
}

void GrowingFile::append(std::string_view record) {
    for (std::string_view rest = record; !rest.empty();) {
        const ssize_t written = write(descriptor_, rest.data(), rest.size());
        if (written < 0) {
            const int cause = errno;
            // Remove the partial record, since half a number would read as a wrong one.
            throw_write_error(path_, ftruncate(descriptor_, size_) == 0 ? cause : errno);
        }
        rest.remove_prefix(written);
    }
    size_ += std::ssize(record);
}

void GrowingFile::sync() const {
    if (fsync(descriptor_) != 0) throw_write_error(path_, errno);
}

}  // namespace runnel
