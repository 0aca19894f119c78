#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace runnel {

/// An existing file that is read and written at given offsets.
class OffsetFile {
public:
    /// Opens a file to read. Errors leave naming it to `naming_file`.
    explicit OffsetFile(const std::filesystem::path& path);
    /// Opens a file to write too. Errors in writing name `destination`, which a pending file
    /// becomes.
    OffsetFile(const std::filesystem::path& path, std::filesystem::path destination);
    OffsetFile(const OffsetFile&) = delete;
    OffsetFile& operator=(const OffsetFile&) = delete;
    ~OffsetFile();

    int64_t size() const;
    /// Throws if the file ends too soon.
    void read(int64_t offset, std::span<std::byte> bytes) const;
    void write(int64_t offset, std::span<const std::byte> bytes) const;
    void resize(int64_t bytes) const;
    /// Waits until all that was written is on the disk, which may only now turn out to be full.
    void sync() const;

private:
    std::filesystem::path destination_;
    int descriptor_;
};

}  // namespace runnel
