// NumPy's indexing by masks and arrays of integers.
#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/array/ndarray.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/expr/expression_node.hpp"

namespace runnel {
namespace {

bool is_mask(const NdArray& index) {
    return index.dtype() == DType::boolean;
}

/// How many of the indexed array's axes this entry stands for, with none for `...`.
size_t axes_used_by(const Index& index) {
    if (const auto* array = std::get_if<NdArray>(&index))
        return is_mask(*array) ? array->shape().size() : 1;
    return std::holds_alternative<int64_t>(index) || std::holds_alternative<Slice>(index) ? 1 : 0;
}

/// An index array, with the first axis that it indexes.
struct ArrayIndex {
    const NdArray* array;
    /// Among the axes of the indexed array, and among those that the basic indices leave.
    size_t axis;
    size_t kept_axis;

    size_t kept_axes() const { return is_mask(*array) ? array->shape().size() : 1; }
};

/// An index, parted into a view and the arrays that pick from that view.
class Selection {
public:
    Selection(const NdArray& indexed, const std::vector<Index>& indices)
        : device_(indexed.device()) {
        size_t used = 0;
        for (const Index& index : indices) used += axes_used_by(index);
        const size_t skipped = std::max(indexed.shape().size(), used) - used;
        std::vector<BasicIndex> basic;
        size_t axis = 0;
        size_t kept_axis = 0;
        for (const Index& index : indices) {
            const auto* array = std::get_if<NdArray>(&index);
            const bool is_integer_index = std::holds_alternative<int64_t>(index);
            if (array != nullptr || is_integer_index)
                note_picker(&index - indices.data(), kept_axis);
            if (array != nullptr) arrays_.push_back({array, axis, kept_axis});
            std::visit([&](const auto& entry) { add_basic(basic, entry); }, index);
            const size_t axes =
                std::holds_alternative<Ellipsis>(index) ? skipped : axes_used_by(index);
            axis += axes;
            if (!is_integer_index) kept_axis += std::holds_alternative<NewAxis>(index) ? 1 : axes;
        }
        view_ = indexed.view().indexed(basic);
        for (const ArrayIndex& index : arrays_) check(index);
    }

    const View& view() const { return view_; }
    bool has_arrays() const { return !arrays_.empty(); }
    /// The index array, if the only one is a mask.
    const ArrayIndex* lone_mask() const {
        return arrays_.size() == 1 && is_mask(*arrays_[0].array) ? arrays_.data() : nullptr;
    }

    /// The position of each selected element in the indexed array's base.
    Expr positions() const {
        const Array picked = picked_offsets();
        View rest{.offset = view_.offset};
        for (size_t axis = 0; axis < view_.shape.size(); ++axis) {
            const auto covers = [&](const ArrayIndex& index) {
                return axis >= index.kept_axis && axis < index.kept_axis + index.kept_axes();
            };
            if (std::ranges::any_of(arrays_, covers)) continue;
            rest.shape.push_back(view_.shape[axis]);
            rest.strides.push_back(view_.strides[axis]);
        }
        const auto place = static_cast<std::ptrdiff_t>(result_axis_);
        Shape aligned = picked.shape();
        aligned.resize(aligned.size() + rest.shape.size() - result_axis_, 1);
        rest.shape.insert(rest.shape.begin() + place, picked.shape().size(), 1);
        rest.strides.insert(rest.strides.begin() + place, picked.shape().size(), 0);
        return runnel::positions(rest) + picked.reshaped(aligned);
    }

private:
    static void add_basic(std::vector<BasicIndex>& basic, const BasicIndex& index) {
        basic.push_back(index);
    }
    static void add_basic(std::vector<BasicIndex>& basic, const NdArray& array) {
        basic.insert(basic.end(), axes_used_by(array), Slice{});
    }

    /// The picked axes stand where the arrays and integers did, or first if those are apart.
    void note_picker(std::ptrdiff_t entry, size_t kept_axis) {
        if (!last_picker_) result_axis_ = kept_axis;
        if (last_picker_ && *last_picker_ + 1 != entry) result_axis_ = 0;
        last_picker_ = entry;
    }

    void check(const ArrayIndex& index) const {
        const NdArray& array = *index.array;
        if (!is_mask(array) && !is_integer(array.dtype())) {
            throw_error<IndexError>("an index array holds integers or bools, not {}",
                                    name_of(array.dtype()));
        }
        for (size_t axis = 0; is_mask(array) && axis < array.shape().size(); ++axis) {
            const int64_t length = view_.shape[index.kept_axis + axis];
            if (array.shape()[axis] == length || array.shape()[axis] == 0) continue;
            throw_error<IndexError>(
                "the mask has size {} along axis {}, where the array has size {}",
                array.shape()[axis], index.axis + axis, length);
        }
    }

    Expr offsets_of(const ArrayIndex& index) const {
        const NdArray& array = *index.array;
        const size_t first = index.kept_axis;
        if (!is_mask(array))
            return checked_indices(array, view_.shape[first]) * view_.strides[first];
        Expr rest = flat_nonzero(array);
        if (array.shape().empty()) return rest;
        const auto strides = view_.strides.begin() + static_cast<std::ptrdiff_t>(first);
        const View masked{array.shape(), {strides, strides + std::ssize(array.shape())}};
        if (const auto flat = masked.reshaped({masked.size()})) return rest * flat->strides[0];
        Expr offsets = 0;
        for (size_t axis = masked.shape.size(); axis-- > 0;) {
            offsets = offsets + rest % masked.shape[axis] * masked.strides[axis];
            rest = call("floor_divide", {rest, masked.shape[axis]});
        }
        return offsets;
    }

    /// Looks on the host for the index that a kernel found to be out of range.
    void throw_bad_index() const {
        for (const ArrayIndex& index : arrays_) {
            if (is_mask(*index.array)) continue;
            const HostArray values = download(*index.array);
            const int64_t length = view_.shape[index.kept_axis];
            for (int64_t at = 0; at < values.size(); ++at) {
                const Number value = values.number_at(at);
                if (value.real() >= -length && value.real() < length) continue;
                throw_error<IndexError>("index {} is out of bounds for axis {} with size {}",
                                        describe_number(value), index.axis, length);
            }
        }
    }

    Array picked_offsets() const {
        std::optional<Expr> sum;
        for (const ArrayIndex& index : arrays_) {
            const Expr offsets = offsets_of(index);
            try {
                if (sum) broadcast_shapes("index arrays", sum->shape(), offsets.shape());
            } catch (const InputError& mismatch) {
                throw IndexError(mismatch.what());
            }
            sum = sum ? *sum + offsets : offsets;
        }
        Array picked = evaluate(device_, *sum);
        try {
            device_.engine().errors().check_and_reset();
        } catch (const RunError&) {
            throw_bad_index();
            throw;
        }
        return picked;
    }

    Device& device_;
    View view_;
    std::vector<ArrayIndex> arrays_;
    std::optional<std::ptrdiff_t> last_picker_;
    size_t result_axis_ = 0;
};

}  // namespace

NdArray NdArray::operator[](const std::vector<Index>& indices) const {
    const Selection selection(*this, indices);
    return selection.has_arrays() ? gather(selection.positions())
                                  : NdArray(*this, selection.view());
}

void NdArray::set(const std::vector<Index>& indices, Operand value) const {
    const Selection selection(*this, indices);
    const NdArray viewed(*this, selection.view());
    if (!selection.has_arrays()) return viewed.assign(std::move(value));

    const Expr typed = cast(expression_of(value), dtype_);
    const ArrayIndex* mask = selection.lone_mask();
    // One value under a mask needs no positions, and so no wait for the device.
    if (mask != nullptr && typed.shape().empty() && mask->array->size() > 0) {
        Shape aligned = mask->array->shape();
        aligned.resize(viewed.shape().size() - mask->kept_axis, 1);
        Expr chosen = where(Expr(*mask->array).reshaped(aligned), typed, viewed);
        return viewed.store(std::move(chosen), nullptr);
    }
    const Array positions = evaluate(device(), selection.positions());
    put(device(), writable().array, positions, typed,
        mask != nullptr || element_count(typed.shape()) == 1);
}

}  // namespace runnel
