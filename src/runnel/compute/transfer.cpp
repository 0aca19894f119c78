#include "runnel/compute/transfer.hpp"

#include <algorithm>

#include "runnel/compute/launcher.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

constexpr int64_t group_size = 256;
/// Packed arrays are transferred through a buffer of this size, so no full copy is needed.
constexpr int64_t staging_bytes = int64_t{8} << 20;

/// Whole texture rows, and the elements that they hold.
struct Band {
    int first_row;
    int rows;
    int64_t first;
    int64_t count;
};

std::vector<Band> bands_of(const Array& packed) {
    const gl::Texture& texture = texture_of(packed);
    const int64_t row_bytes = int64_t{16} * texture.width() * texture.layers();
    const int64_t row_elements = row_bytes / size_of(packed.dtype());
    const IndexRange all_rows{0, ceil_div(packed.size(), row_elements)};
    std::vector<Band> bands;
    for (const IndexRange rows :
         split_evenly(all_rows, std::max<int64_t>(1, staging_bytes / row_bytes))) {
        const int64_t first = rows.first * row_elements;
        bands.push_back({static_cast<int>(rows.first), static_cast<int>(rows.count), first,
                         std::min(rows.count * row_elements, packed.size() - first)});
    }
    return bands;
}

/// Copying an element reads it once and writes it once.
Cost copy_cost(const Array& array) {
    return Cost{.bytes = 2} * size_of(array.dtype());
}

int64_t words_in(const Array& array, int64_t elements) {
    return elements * size_of(array.dtype()) / 4;
}

Slots packing_slots(const Array& packed) {
    return {{"LAYERS", std::to_string(texture_of(packed).layers())}};
}

void pack_band(Device& device, const ArrayUse& from, const Array& packed, const Band& band) {
    device.engine()
        .kernel("compute/pack.frag", packing_slots(packed))
        .draw({packed},
              {{"words", from.as_words()},
               {"word_count", words_in(packed, band.count)},
               {"first_row", band.first_row},
               {"width", texture_of(packed).width()}},
              band.first_row, band.rows);
}

void unpack_band(Device& device, const Array& packed, const ArrayUse& to, const Band& band) {
    const int64_t words = words_in(packed, band.count);
    device.engine()
        .kernel("compute/unpack.comp", packing_slots(packed))
        .dispatch_linear(ceil_div(words, group_size), {{"texels", reads(packed)},
                                                       {"words", to.as_words()},
                                                       {"word_count", words},
                                                       {"first_row", band.first_row}});
}

template <typename Bytes>
Bytes bytes_of(Bytes all, const Band& band, DType dtype) {
    return all.subspan(band.first * size_of(dtype), band.count * size_of(dtype));
}

void require_alike(const auto& from, const auto& to) {
    if (from.dtype() == to.dtype() && from.size() == to.size()) return;
    throw_input_error("cannot store {} {} in an array of {} {}", describe(from.shape()),
                      name_of(from.dtype()), describe(to.shape()), name_of(to.dtype()));
}

}  // namespace

Array upload(Device& device, const HostArray& values) {
    Array array = device.allocate(values.dtype(), values.shape());
    upload_into(device, array, values);
    return array;
}

void upload_into(Device& device, const Array& destination, const HostArray& values) {
    require_alike(values, destination);
    if (!destination.packed()) return buffer_of(destination).write(0, values.bytes());
    for (const Band& band : bands_of(destination)) {
        const Array staging = device.allocate(values.dtype(), {band.count});
        buffer_of(staging).write(0, bytes_of(values.bytes(), band, values.dtype()));
        pack_band(device, reads(staging), destination, band);
    }
}

HostArray download(Device& device, const Array& array) {
    HostArray values(array.dtype(), array.shape());
    download_into(device, values, array);
    return values;
}

void download_into(Device& device, HostArray& destination, const Array& array) {
    require_alike(array, destination);
    device.engine().errors().check_and_reset();
    if (!array.packed()) return buffer_of(array).read(0, destination.bytes());
    for (const Band& band : bands_of(array)) {
        const Array staging = device.allocate(array.dtype(), {band.count});
        unpack_band(device, array, writes(staging), band);
        buffer_of(staging).read(0, bytes_of(destination.bytes(), band, array.dtype()));
    }
}

void fill_with_zeros(const Array& array) {
    if (array.packed()) return texture_of(array).fill(0);
    buffer_of(array).fill(0);
}

// A shader does the copy, because glCopyBufferSubData is many times slower on NVIDIA.
void copy_elements(Device& device, const Array& from, int64_t from_first, const Array& to,
                   int64_t to_first, int64_t count) {
    if (from.dtype() != to.dtype()) {
        throw_input_error("cannot copy {} into {}", name_of(from.dtype()), name_of(to.dtype()));
    }
    if (const int64_t per_word = 4 / size_of(from.dtype()); per_word > 1) {
        const bool ends_whole = count % per_word == 0 || to_first + count == to.size();
        if (from_first % per_word != 0 || to_first % per_word != 0 || !ends_whole)
            throw_input_error("a copy of {} must cover whole words", name_of(from.dtype()));
        return copy_elements(device, from.as_words(), from_first / per_word, to.as_words(),
                             to_first / per_word, ceil_div(count, per_word));
    }
    Engine& engine = device.engine();
    const auto windows = split_evenly({0, count}, engine.window_bytes() / size_of(from.dtype()));
    run_launches(engine, windows, copy_cost(from), [&](IndexRange part) {
        const int64_t words = words_in(from, part.count);
        engine.kernel("compute/copy.comp")
            .dispatch_linear(
                ceil_div(words, 4 * group_size),
                {{"from", reads(from).window(from_first + part.first, part.count).as_words()},
                 {"to", writes(to).window(to_first + part.first, part.count).as_words()},
                 {"word_count", words}});
    });
}

Array pack(Device& device, const Array& array, int components) {
    if (array.packed() && texture_of(array).layers() == words_in(array, components)) return array;
    const Array source = unpack(device, array);
    Array packed = device.engine().allocate_packed(array.dtype(), array.shape(), components);
    run_launches(device.engine(), bands_of(packed), copy_cost(array), [&](const Band& band) {
        pack_band(device, reads(source).window(band.first, band.count), packed, band);
    });
    return packed;
}

Array unpack(Device& device, const Array& array) {
    if (!array.packed()) return array;
    Array plain = device.engine().allocate_pooled(array.dtype(), array.shape());
    run_launches(device.engine(), bands_of(array), copy_cost(array), [&](const Band& band) {
        unpack_band(device, array, writes(plain).window(band.first, band.count), band);
    });
    return plain;
}

}  // namespace runnel
