#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>

namespace runnel {

/// The file's bytes. A missing or unreadable file, or a folder, is an InputError that names it.
std::string read_file(const std::filesystem::path& path);

/// Refuses a path that could not be written, without touching a file that is already there.
void check_writable(const std::filesystem::path& path);

/// A file that is written beside its destination and appears there whole on `commit`, or never.
class PendingFile {
public:
    PendingFile(const std::filesystem::path& destination,
                const std::function<void(std::ostream&)>& write);
    PendingFile(PendingFile&& other) noexcept;
    PendingFile& operator=(PendingFile&&) = delete;
    ~PendingFile();

    void commit();

private:
    std::filesystem::path destination_;
    std::filesystem::path temporary_;
};

}  // namespace runnel
