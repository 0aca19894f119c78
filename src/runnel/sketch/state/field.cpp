#include "runnel/sketch/state/field.hpp"

#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/format.hpp"
#include "runnel/ops/linalg/transpose.hpp"
#include "runnel/ops/primitives/checked_cast.hpp"

namespace runnel {

Field::Field(Device& device, FieldSpec spec, const Grid& grid, bool packed)
    : device_(&device), spec_(std::move(spec)), grid_(grid), values_(allocate(packed)) {
    fill_with_zeros(values_);
}

Array Field::allocate(bool packed) const {
    Shape shape = grid_.shape(type().components);
    if (is_interleaved()) std::swap(shape[shape.size() - 2], shape.back());
    return packed && !type().is_array
               ? device_->engine().allocate_packed(type().dtype, shape, type().components)
               : device_->allocate(type().dtype, shape);
}

Array Field::ordered() const {
    return is_interleaved() ? transpose(*device_, values_, {.batched = true}).array : values_;
}

void Field::upload(const HostArray& ordered) {
    if (is_interleaved()) return copy_from(runnel::upload(*device_, ordered));
    upload_into(*device_, values_, ordered);
    ++version;
}

void Field::copy_from(const Array& ordered) {
    const Array typed =
        checked_cast(*device_, ordered, type().dtype, format_text("the values for '{}'", name()));
    overwrite(is_interleaved() ? transpose(*device_, typed, {.batched = true}).array : typed);
    ++version;
}

void Field::overwrite(const Array& stored) {
    if (stored.shares_memory_with(values_)) return;
    const Array plain = unpack(*device_, stored);
    if (values_.packed()) {
        values_ = pack(*device_, plain, type().components);
    } else {
        copy_elements(*device_, plain, 0, values_, 0, plain.size());
    }
}

const Array& Field::spare() {
    if (spare_ && held_ && spare_->shares_memory_with(*held_)) std::swap(spare_, second_spare_);
    if (!spare_) spare_ = allocate(values_.packed());
    return *spare_;
}

const Array& Field::draft() {
    if (!values_.packed()) return spare();
    if (!unpacked_) unpacked_ = allocate(false);
    return *unpacked_;
}

void Field::fill_draft() {
    if (values_.packed()) {
        unpacked_ = unpack(*device_, values_);
    } else {
        copy_elements(*device_, values_, 0, spare(), 0, values_.size());
    }
}

void Field::swap() {
    if (const auto draft = std::exchange(unpacked_, std::nullopt)) {
        spare_ = pack(*device_, *draft, type().components);
    }
    // An empty grid launches nothing, so it has no spare.
    if (spare_ && !frozen) std::swap(values_, *spare_);
    ++version;
}

void Field::continue_from(const Field& other) {
    overwrite(other.values_);
    given = other.given;
    version = other.version;
}

void Field::drop_spares() {
    spare_ = second_spare_ = unpacked_ = std::nullopt;
}

void Field::rewind() {
    values_ = std::exchange(held_, std::nullopt).value();
    drop_spares();
    ++version;
}

ArrayUse Field::seam(int64_t rows) {
    const int64_t half = rows * grid_.row_cells() * type().components;
    if (!seam_ || seam_->size() < 2 * half) seam_ = device_->allocate(type().dtype, {2 * half});
    copy_elements(*device_, values_, values_.size() - half, *seam_, 0, half);
    copy_elements(*device_, values_, 0, *seam_, half, half);
    return reads(*seam_).window(0, 2 * half);
}

}  // namespace runnel
