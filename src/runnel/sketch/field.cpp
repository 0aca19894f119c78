#include "runnel/sketch/field.hpp"

#include "runnel/compute/transfer.hpp"

namespace runnel {

Field::Field(Device& device, FieldSpec spec, const Grid& grid, bool packed)
    : device_(&device), spec_(std::move(spec)), grid_(grid), values_(allocate(packed)) {
    fill_with_zeros(values_);
}

Array Field::allocate(bool packed) const {
    const Shape shape = grid_.shape(type().components);
    return packed ? device_->allocate_packed(type().dtype, shape, type().components)
                  : device_->allocate(type().dtype, shape);
}

int64_t Field::rows_per_window() const {
    return device_->window_bytes() / std::max<int64_t>(1, row_elements() * size_of(type().dtype));
}

bool Field::windowed() const {
    return !values_.packed() && values_.bytes() > device_->limits().storage_block_bytes / 16 * 16;
}

const Array& Field::spare() {
    if (!spare_) spare_ = allocate(values_.packed());
    return *spare_;
}

void Field::swap() {
    // An empty grid launches nothing, so it has no spare.
    if (spare_) std::swap(values_, *spare_);
}

void Field::continue_from(const Field& other) {
    values_ = values_.packed() ? pack(*device_, other.values_, type().components)
                               : unpack(*device_, other.values_);
    given = other.given;
}

ArrayUse Field::seam(int64_t rows) {
    const int64_t half = rows * row_elements();
    if (!seam_ || seam_->size() < 2 * half) seam_ = device_->allocate(type().dtype, {2 * half});
    copy_elements(*device_, values_, values_.size() - half, *seam_, 0, half);
    copy_elements(*device_, values_, 0, *seam_, half, half);
    return reads(*seam_).window(0, 2 * half);
}

}  // namespace runnel
