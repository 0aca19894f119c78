#include "runnel/io/hdf5/hdf5_writer.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/io/hdf5/held_writes.hpp"

namespace runnel {
namespace {

using WriteKind = HeldWrites::Write::Kind;

/// Well below HDF5's limit of 4 GiB.
constexpr int64_t max_chunk_bytes = int64_t{1} << 28;

/// Properties for a new object. It gets no times, so that the same arrays give the same file.
Hdf5Id creation_properties(hid_t kind) {
    Hdf5Id properties(H5Pcreate, kind);
    hdf5(H5Pset_obj_track_times, properties, false);
    return properties;
}

Hdf5Id link_properties() {
    Hdf5Id properties(H5Pcreate, H5P_LINK_CREATE);
    hdf5(H5Pset_create_intermediate_group, properties, 1);
    hdf5(H5Pset_char_encoding, properties, H5T_CSET_UTF8);
    return properties;
}

int64_t element_bytes_of(hid_t dataset) {
    return static_cast<int64_t>(hdf5(H5Tget_size, Hdf5Id(H5Dget_type, dataset)));
}

/// Cuts a chunk that is too large along its slowest axes, so that it is still one run of the array.
Shape bounded_chunk(Shape chunk, DType dtype) {
    for (int64_t& length : chunk) {
        const int64_t bytes = element_count(chunk) * size_of(dtype);
        const int64_t max_length = std::max<int64_t>(1, max_chunk_bytes / (bytes / length));
        length = ceil_div(length, ceil_div(length, max_length));
    }
    return chunk;
}

/// The place of some rows. `offset_of` gives that of the chunk that starts at an index.
Placement place_rows(hid_t dataset, IndexRange rows,
                     const std::function<int64_t(const Shape& start)>& offset_of) {
    const Shape shape = dataset_shape(dataset);
    const Shape chunk = chunk_shape(dataset);
    // Chunks are one long in the axes before this one, and whole in those after it.
    size_t cut = chunk.size() - 1;
    int64_t unit = element_bytes_of(dataset);
    for (; cut > 0 && chunk[cut] == shape[cut]; --cut) unit *= shape[cut];

    Placement placement;
    for (Shape at = with_rows(Shape(shape.size()), rows.first); at[0] < rows.end();) {
        Shape start = at;
        start[cut] -= at[cut] % chunk[cut];
        const int64_t end = std::min(start[cut] + chunk[cut], cut == 0 ? rows.end() : shape[cut]);
        placement.push_back(
            {offset_of(start) + (at[cut] - start[cut]) * unit, (end - at[cut]) * unit});
        at[cut] = end;
        for (size_t axis = cut; axis > 0 && at[axis] == shape[axis]; --axis) {
            at[axis] = 0;
            ++at[axis - 1];
        }
    }
    return placement;
}

int64_t chunk_offset(hid_t dataset, const Shape& start) {
    haddr_t offset = HADDR_UNDEF;
    unsigned filters = 0;
    hsize_t bytes = 0;
    hdf5(H5Dget_chunk_info_by_coord, dataset, dims_of(start).data(), &filters, &offset, &bytes);
    if (offset == HADDR_UNDEF) throw_input_error("it is damaged: a chunk is missing");
    return static_cast<int64_t>(offset);
}

/// Writes the held blocks of one kind.
void write_held(HeldWrites& held, WriteKind kind) {
    for (const HeldWrites::Write& write : held.writes) {
        if (write.kind != kind) continue;
        held.disk->write(write.offset, write.bytes);
        held.known_blocks.insert(write.offset);
    }
    std::erase_if(held.writes, [&](const HeldWrites::Write& write) { return write.kind == kind; });
}

/// Changes the blocks in the file's first page with one write, so all of them or none.
void write_first_page(HeldWrites& held) {
    std::vector<std::byte> page(std::min(HeldWrites::page_bytes, held.disk->size()));
    held.disk->read(0, page);
    const auto is_in_page = [](const HeldWrites::Write& write) {
        return write.kind == WriteKind::in_first_page;
    };
    for (const HeldWrites::Write& write : held.writes) {
        if (is_in_page(write)) std::ranges::copy(write.bytes, page.begin() + write.offset);
    }
    std::erase_if(held.writes, is_in_page);
    held.disk->write(0, page);
}

void write_attribute(hid_t object, const char* name, hid_t type, const Shape& shape,
                     const void* values) {
    const Hdf5Id attribute =
        hdf5(H5Aexists, object, name) > 0
            ? Hdf5Id(H5Aopen, object, name, H5P_DEFAULT)
            : Hdf5Id(H5Acreate2, object, name, type, hdf5_space(shape), H5P_DEFAULT, H5P_DEFAULT);
    hdf5(H5Awrite, attribute, type, values);
}

}  // namespace

Hdf5Writer::Hdf5Writer(const std::filesystem::path& path, const std::filesystem::path& destination,
                       Start start)
    : held_(std::make_unique<HeldWrites>()) {
    if (!path.empty()) held_->committed_end = held_->disk.emplace(path, destination).size();
    const Hdf5Id access = held_->access();
    if (start == Start::existing) {
        file_ = Hdf5Id(H5Fopen, HeldWrites::file_name, H5F_ACC_RDWR, access);
        // A killed run may have left blocks past the end.
        held_->committed_end = held_->end;
        return;
    }
    const Hdf5Id creation = creation_properties(H5P_FILE_CREATE);
    // This keeps each small block within one page, of 4096 bytes by default.
    if (start == Start::growing)
        hdf5(H5Pset_file_space_strategy, creation, H5F_FSPACE_STRATEGY_PAGE, false, 1);
    file_ = Hdf5Id(H5Fcreate, HeldWrites::file_name, H5F_ACC_TRUNC, creation, access);
    // The chunk index of HDF5 1.10 only ever adds entries, where the older one moves them. It is
    // chosen only now, since that version's superblock would mark the file as open until closed.
    if (start == Start::growing)
        hdf5(H5Fset_libver_bounds, file_, H5F_LIBVER_V110, H5F_LIBVER_V110);
}

Hdf5Writer::~Hdf5Writer() = default;

Hdf5Id Hdf5Writer::add_group(const std::string& path) {
    return Hdf5Id(H5Gcreate2, file_, path.c_str(), link_properties(),
                  creation_properties(H5P_GROUP_CREATE), H5P_DEFAULT);
}

Hdf5Id Hdf5Writer::add_dataset(const std::string& path, DType dtype, const Shape& shape) {
    if (shape.size() > H5S_MAX_RANK)
        throw_input_error("an array in it has up to {} axes; use .npy", H5S_MAX_RANK);
    const Hdf5Id creation = creation_properties(H5P_DATASET_CREATE);
    hdf5(H5Pset_alloc_time, creation, H5D_ALLOC_TIME_EARLY);
    hdf5(H5Pset_fill_time, creation, H5D_FILL_TIME_NEVER);
    return Hdf5Id(H5Dcreate2, file_, path.c_str(), hdf5_type(dtype), hdf5_space(shape),
                  link_properties(), creation, H5P_DEFAULT);
}

Hdf5Id Hdf5Writer::add_growing(const std::string& path, DType dtype, const Shape& chunk) {
    const Hdf5Id creation = creation_properties(H5P_DATASET_CREATE);
    hdf5(H5Pset_chunk, creation, chunk.size(), dims_of(bounded_chunk(chunk, dtype)).data());
    hdf5(H5Pset_fill_time, creation, H5D_FILL_TIME_NEVER);
    Hdf5Dims limits = dims_of(chunk);
    limits.front() = H5S_UNLIMITED;
    const Hdf5Id space(H5Screate_simple, chunk.size(), dims_of(with_rows(chunk, 0)).data(),
                       limits.data());
    return Hdf5Id(H5Dcreate2, file_, path.c_str(), hdf5_type(dtype), space, link_properties(),
                  creation, H5P_DEFAULT);
}

int64_t Hdf5Writer::allocate_chunk(hid_t dataset, const Shape& start, int64_t bytes) {
    // Asking HDF5 for a chunk's offset walks all the chunks, which a long series cannot afford.
    held_->placeholder_offset = -1;
    hdf5(H5Dwrite_chunk, dataset, H5P_DEFAULT, 0, dims_of(start).data(), bytes,
         &held_->placeholder);
    if (held_->placeholder_offset < 0) throw_run_error("HDF5 did not allocate a chunk");
    return held_->placeholder_offset;
}

Placement Hdf5Writer::grow(hid_t dataset, int64_t rows) {
    const int64_t first = dataset_shape(dataset).front();
    set_row_count(dataset, first + rows);
    const int64_t chunk_bytes = element_count(chunk_shape(dataset)) * element_bytes_of(dataset);
    return place_rows(dataset, {first, rows}, [&](const Shape& start) {
        return start.front() < first ? chunk_offset(dataset, start)
                                     : allocate_chunk(dataset, start, chunk_bytes);
    });
}

void Hdf5Writer::write_ahead() {
    hdf5(H5Fflush, file_, H5F_SCOPE_LOCAL);
    if (held_->end > held_->disk->size()) held_->disk->resize(held_->end);
    write_held(*held_, WriteKind::unreferenced);
}

void Hdf5Writer::commit() {
    write_ahead();
    // The superblock says where the file ends, and no block may refer to anything past that.
    held_->committed_end = held_->end;
    write_held(*held_, WriteKind::superblock);
    write_held(*held_, WriteKind::in_place);
    write_first_page(*held_);
}

void Hdf5Writer::commit_cut() {
    hdf5(H5Fflush, file_, H5F_SCOPE_LOCAL);
    write_first_page(*held_);
    sync();
    write_ahead();
    write_held(*held_, WriteKind::in_place);
    write_held(*held_, WriteKind::superblock);
    // The space that this frees may be taken again, or cut off, only when nothing refers to it.
    sync();
    held_->committed_end = held_->end;
    held_->disk->resize(held_->end);
}

void Hdf5Writer::sync() const {
    held_->disk->sync();
}

void Hdf5Writer::discard_space() noexcept {
    try {
        held_->disk->resize(held_->committed_end);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the file is sound anyway.
    }
}

void Hdf5Writer::finish() {
    hdf5(H5Fflush, file_, H5F_SCOPE_LOCAL);
    file_ = {};
    for (const HeldWrites::Write& write : held_->writes)
        held_->disk->write(write.offset, write.bytes);
    held_->disk->resize(held_->end);
}

Placement placement_of(hid_t dataset) {
    const int64_t bytes = element_count(dataset_shape(dataset)) * element_bytes_of(dataset);
    if (bytes == 0) return {};
    const haddr_t offset = hdf5(H5Dget_offset, dataset);
    if (offset == HADDR_UNDEF) throw_run_error("HDF5 did not allocate a dataset");
    return {{static_cast<int64_t>(offset), bytes}};
}

Placement placement_of(hid_t dataset, IndexRange rows) {
    return place_rows(dataset, rows, std::bind_front(chunk_offset, dataset));
}

bool can_grow(hid_t dataset, DType dtype, const Shape& row) {
    const Shape chunk = chunk_shape(dataset);
    H5D_chunk_index_t index{};
    if (chunk.size() != row.size()) return false;
    hdf5(H5Dget_chunk_index_type, dataset, &index);
    return index == H5D_CHUNK_IDX_EARRAY && with_rows(dataset_shape(dataset), 1) == row &&
           chunk == bounded_chunk(with_rows(row, chunk.front()), dtype) &&
           hdf5(H5Pget_nfilters, Hdf5Id(H5Dget_create_plist, dataset)) == 0 &&
           hdf5(H5Tequal, Hdf5Id(H5Dget_type, dataset), hdf5_type(dtype)) > 0;
}

void set_row_count(hid_t dataset, int64_t rows) {
    hdf5(H5Dset_extent, dataset, dims_of(with_rows(dataset_shape(dataset), rows)).data());
}

void set_attribute(hid_t object, const char* name, const HostArray& values) {
    write_attribute(object, name, hdf5_type(values.dtype()), values.shape(), values.bytes().data());
}

void set_attribute(hid_t object, const char* name, const std::string& text) {
    const Hdf5Id type(H5Tcopy, H5T_C_S1);
    hdf5(H5Tset_size, type, text.size());
    hdf5(H5Tset_strpad, type, H5T_STR_NULLPAD);
    write_attribute(object, name, type, {}, text.data());
}

}  // namespace runnel
