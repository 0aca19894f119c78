#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace runnel {

/// A file that gains records while a run goes on. Other programs see each record at once, and it
/// stays if this process is killed.
class GrowingFile {
public:
    /// Cuts an existing file to `kept_bytes`, and goes on from there.
    GrowingFile(std::filesystem::path path, int64_t kept_bytes);
    GrowingFile(const GrowingFile&) = delete;
    GrowingFile& operator=(const GrowingFile&) = delete;
    ~GrowingFile();

    /// Appends a record. If the disk is full, it throws and leaves no part of that record.
    void append(std::string_view record);
    /// Waits until the records are on the disk.
    void sync() const;

private:
    std::filesystem::path path_;
    int64_t size_;
    int descriptor_;
};

}  // namespace runnel
