#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "runnel/io/arrays/shared_file.hpp"
#include "runnel/io/hdf5/hdf5_calls.hpp"

namespace runnel {

struct HeldWrites;

/// An HDF5 file that is being changed. HDF5 only lays it out: a `SharedFile` writes the arrays, and
/// what HDF5 writes is held in memory until this class puts it on the disk. So HDF5, which recovers
/// from neither, never meets a full disk or leaves a change half made.
class Hdf5Writer {
public:
    enum class Start {
        /// An empty file becomes one of fixed arrays.
        fixed,
        /// An empty file becomes one whose arrays can grow.
        growing,
        /// The file is already an HDF5 file.
        existing
    };

    /// Errors in writing name `destination`. With an empty `path`, there is nothing to commit to.
    Hdf5Writer(const std::filesystem::path& path, const std::filesystem::path& destination,
               Start start);
    Hdf5Writer(const Hdf5Writer&) = delete;
    Hdf5Writer& operator=(const Hdf5Writer&) = delete;
    /// Drops the changes that were not committed.
    ~Hdf5Writer();

    hid_t root() const { return file_; }

    Hdf5Id add_group(const std::string& path);
    /// Adds a dataset in one piece, and the groups that lead to it.
    Hdf5Id add_dataset(const std::string& path, DType dtype, const Shape& shape);
    /// Adds a dataset with no rows yet. `chunk` is the shape of the rows that are allocated
    /// together.
    Hdf5Id add_growing(const std::string& path, DType dtype, const Shape& chunk);
    /// Adds rows to such a dataset, and gives their place.
    Placement grow(hid_t dataset, int64_t rows);

    /// Writes the new blocks, which nothing on the disk refers to yet. Only this needs more space.
    void write_ahead();
    /// Writes all changes to a file that has grown, in an order that keeps its earlier rows
    /// readable if the process is killed at any point. The objects that were created first, as far
    /// as they fit the file's first page, change last and all at once.
    void commit();
    /// The same after rows were removed. Those objects then change first.
    void commit_cut();
    void sync() const;
    /// After a failure, gives back the space that the uncommitted changes took.
    void discard_space() noexcept;
    /// Closes a pending file, which nobody reads yet, and writes it. Its objects must be closed.
    void finish();

private:
    int64_t allocate_chunk(hid_t dataset, const Shape& start, int64_t bytes);

    std::unique_ptr<HeldWrites> held_;
    Hdf5Id file_;
};

/// Where a dataset that `add_dataset` made lies.
Placement placement_of(hid_t dataset);
/// Where some rows of a dataset that `add_growing` made lie.
Placement placement_of(hid_t dataset, IndexRange rows);
/// Whether the dataset is laid out as `add_growing` does for rows of this dtype and shape.
bool can_grow(hid_t dataset, DType dtype, const Shape& row);
/// Changes the number of a growing dataset's rows.
void set_row_count(hid_t dataset, int64_t rows);

/// Adds or overwrites an attribute.
void set_attribute(hid_t object, const char* name, const HostArray& values);
void set_attribute(hid_t object, const char* name, const std::string& text);

}  // namespace runnel
