#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>

namespace runnel {

/// The file's bytes. A missing or unreadable file, or a folder, is an InputError that names it.
/// So is one of more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, int64_t max_bytes = int64_t{1} << 30);

/// Refuses a path that could not be written, without touching a file that is already there.
void check_writable(const std::filesystem::path& path);

/// Throws the RunError for a failed write. `cause` is an errno.
[[noreturn]] void throw_write_error(const std::filesystem::path& path, int cause);

/// Removes the temporaries of all PendingFiles, for a process that must end without unwinding. Any
/// thread may call it.
void remove_pending_files();

/// A file that is written beside its destination and appears there whole on `commit`, or never.
class PendingFile {
public:
    PendingFile(const std::filesystem::path& destination,
                const std::function<void(std::ostream&)>& write);
    /// An empty file, for another program to fill at `temporary`. `sync` must follow that.
    explicit PendingFile(const std::filesystem::path& destination);
    /// No file, as on a rank that leaves the commit to another.
    PendingFile() = default;
    PendingFile(PendingFile&& other) noexcept;
    PendingFile& operator=(PendingFile&&) = delete;
    ~PendingFile();

    const std::filesystem::path& destination() const { return destination_; }
    const std::filesystem::path& temporary() const { return temporary_; }
    /// Flushes the file to the disk, which may only now turn out to be full.
    void sync() const;
    void commit();

private:
    std::filesystem::path destination_;
    std::filesystem::path temporary_;
};

}  // namespace runnel
