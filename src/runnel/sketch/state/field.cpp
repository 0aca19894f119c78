#include "runnel/sketch/state/field.hpp"

#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/format.hpp"
#include "runnel/ops/linalg/transpose.hpp"
#include "runnel/ops/primitives/checked_cast.hpp"
#include "runnel/sketch/state/halves.hpp"

namespace runnel {
namespace {

constexpr int64_t max_slab_bytes = int64_t{1} << 26;

/// As copy_elements, for ranges that start on a word. The rest of the last word is copied too.
void copy_words(Device& device, const Array& from, int64_t from_first, const Array& to,
                int64_t to_first, int64_t count) {
    const auto words = [&](int64_t elements) {
        return ceil_div(elements * size_of(from.dtype()), 4);
    };
    copy_elements(device, from.as_words(), words(from_first), to.as_words(), words(to_first),
                  words(count));
}

}  // namespace

Field::Field(Device& device, FieldSpec spec, const Grid& grid, bool packed, FieldStorage storage)
    : device_(&device),
      spec_(std::move(spec)),
      grid_(grid),
      packed_(packed),
      storage_(std::move(storage)),
      memory_shape_(stored_shape(grid.rows() + storage_.slack_rows)) {
    values_ = new_copy();
    fill_with_zeros(*values_.memory);
}

Grid Field::whole_grid() const {
    return partition().is_split() ? with_rows(grid_, partition().slabs->back().end()) : grid_;
}

Shape Field::stored_shape(int64_t rows) const {
    Shape shape = grid_.shape(type().components);
    shape.front() = rows;
    if (is_interleaved()) std::swap(shape[shape.size() - 2], shape.back());
    return shape;
}

FieldCopy Field::new_copy() const {
    return {storage_.pool->take(*device_, is_half() ? DType::uint16 : type().dtype, memory_shape_,
                                packed_ ? type().components : 0)};
}

std::vector<IndexRange> Field::slabs() const {
    const int64_t max_elements =
        std::min(max_slab_bytes, device_->engine().window_bytes()) / size_of(type().dtype);
    // An even number of rows starts each slab of halves on a word.
    const int64_t rows = round_up(ceil_div(max_elements, std::max<int64_t>(1, row_elements())), 2);
    std::vector<IndexRange> ranges;
    for (int64_t first = 0; first < grid_.rows(); first += rows)
        ranges.push_back({first, std::min(rows, grid_.rows() - first)});
    return ranges;
}

Array Field::values_of(IndexRange rows) const {
    Array stored = *values_.memory;
    if (rows.count != memory_shape_.front()) {
        stored = device_->engine().allocate_pooled(stored.dtype(), stored_shape(rows.count));
        copy_words(*device_, *values_.memory, (values_.first_row + rows.first) * row_elements(),
                   stored, 0, stored.size());
    }
    return is_half() ? from_halves(*device_, stored) : stored;
}

Array Field::values() const {
    return values_of(all_rows());
}

Array Field::reordered(const Array& rows) const {
    return is_interleaved() ? transpose(*device_, rows, {.batched = true}).array : rows;
}

Array Field::ordered() const {
    return reordered(values());
}

HostArray Field::download() const {
    if (!needs_converting()) return runnel::download(*device_, *values_.memory);
    HostArray whole(type().dtype, grid_.shape(type().components));
    for (const IndexRange& rows : slabs()) {
        const HostArray slab = runnel::download(*device_, reordered(values_of(rows)));
        std::ranges::copy(slab.bytes(), whole.bytes().begin() + rows.first * row_bytes());
    }
    return whole;
}

void Field::unshare() {
    if (!FieldPool::is_exclusive(values_.memory)) values_.memory = new_copy().memory;
}

void Field::store(const Array& values, FieldCopy& copy, int64_t first_row) const {
    const Array plain = unpack(*device_, values);
    if (packed_) {
        Array texture = pack(*device_, plain, type().components).reshaped(memory_shape_);
        copy.memory = storage_.pool->adopt(std::move(texture), type().components);
    } else {
        copy_words(*device_, is_half() ? to_halves(*device_, plain) : plain, 0, *copy.memory,
                   (copy.first_row + first_row) * row_elements(), plain.size());
    }
}

void Field::upload(const HostArray& ordered) {
    if (is_half()) require_half_range(ordered, name());
    upload_slab(ordered);
}

void Field::upload_slab(const HostArray& ordered) {
    unshare();
    ++version;
    if (!needs_converting()) return upload_into(*device_, *values_.memory, ordered);
    for (const IndexRange& rows : slabs()) {
        Shape shape = grid_.shape(type().components);
        shape.front() = rows.count;
        HostArray slab(type().dtype, shape);
        std::copy_n(ordered.bytes().begin() + rows.first * row_bytes(), slab.bytes().size(),
                    slab.bytes().begin());
        store(reordered(runnel::upload(*device_, slab)), values_, rows.first);
    }
}

void Field::upload_own_rows(const HostArray& whole) {
    if (!partition().is_split()) return upload(whole);
    if (is_half()) require_half_range(whole, name());
    HostArray own(type().dtype, grid_.shape(type().components));
    std::copy_n(whole.bytes().begin() + partition().own.first * row_bytes(), own.bytes().size(),
                own.bytes().begin());
    upload_slab(own);
}

void Field::copy_from(const Array& ordered) {
    const Array typed =
        checked_cast(*device_, ordered, type().dtype, format_text("the values for '{}'", name()));
    if (is_half()) require_half_range(*device_, typed, name());
    if (!typed.shares_memory_with(*values_.memory)) {
        const Array values = reordered(typed);
        unshare();
        store(values, values_);
    }
    ++version;
}

void Field::continue_from(const Field& other) {
    const Array values = other.values();
    if (is_half() && !other.is_half()) require_half_range(*device_, values, name());
    store(values, values_);
    given = other.given;
    version = other.version;
}

Array Field::copy_of_values() const {
    const Array present = unpack(*device_, values());
    Array copy = device_->allocate(present.dtype(), present.shape());
    copy_words(*device_, present, 0, copy, 0, present.size());
    return copy;
}

void Field::set_values(const Array& copy) {
    abandon_draft();
    unshare();
    store(copy, values_);
    ++version;
}

void Field::clear() {
    unshare();
    fill_with_zeros(*values_.memory);
    ++version;
}

void Field::restore(FieldCopy copy) {
    values_ = std::move(copy);
    abandon_draft();
    ++version;
}

int64_t Field::place_of_row(const FieldCopy& copy, int64_t row) const {
    return (copy.first_row + row - partition().own.first) * row_elements() *
           size_of(copy.memory->dtype());
}

ArrayUse Field::rows_of(const FieldCopy& copy, IndexRange rows, bool written) const {
    const int64_t first = (copy.first_row + rows.first - partition().own.first) * row_elements();
    const int64_t skew = is_half() ? first % 2 : 0;
    return {*copy.memory, written, first - skew, rows.count * row_elements() + skew, false};
}

const FieldCopy& Field::spare() {
    if (!draft_.memory) draft_ = new_copy();
    return draft_;
}

void Field::write_over(const Field& donor) {
    if (!frozen && donor.may_overwrite()) draft_ = donor.values_;
}

void Field::stream_to(int64_t first_row) {
    const bool moves = may_overwrite() && first_row != values_.first_row;
    draft_ = {moves ? values_.memory : new_copy().memory, first_row};
}

const Array& Field::draft() {
    if (!packed_ && !is_half()) return *spare().memory;
    if (!plain_draft_)
        plain_draft_ = storage_.pool->take(*device_, type().dtype, stored_shape(grid_.rows()), 0);
    return *plain_draft_;
}

void Field::fill_draft() {
    if (packed_) {
        plain_draft_ = storage_.pool->adopt(unpack(*device_, *values_.memory), 0);
        return;
    }
    draft_ = {new_copy().memory, values_.first_row};
    copy_words(*device_, *values_.memory, 0, *draft_.memory, 0, values_.memory->size());
}

void Field::abandon_draft() {
    draft_ = {};
    plain_draft_.reset();
}

void Field::swap() {
    if (plain_draft_) {
        if (!packed_) spare();
        store(*plain_draft_, draft_);
    }
    // An empty grid launches nothing, so it has no draft.
    if (draft_.memory && !frozen) values_ = draft_;
    abandon_draft();
    ++version;
}

}  // namespace runnel
