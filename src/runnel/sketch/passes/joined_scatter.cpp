#include "runnel/sketch/passes/joined_scatter.hpp"

#include <cmath>
#include <cstring>

#include "runnel/compute/transfer.hpp"

namespace runnel {
namespace {

template <typename T>
struct Change {
    int64_t index;
    T value;
};

/// `own` is this rank's draft, which for a sum started from zero.
template <typename T>
void apply_changes(Communicator& ranks, const std::string& kind, std::span<T> values,
                   std::span<const T> own) {
    const bool adds = kind == "add";
    std::vector<Change<T>> changes;
    for (size_t index = 0; index < own.size(); ++index) {
        const T start = adds ? T{0} : values[index];
        if (!std::ranges::equal(std::as_bytes(own.subspan(index, 1)),
                                std::as_bytes(std::span(&start, 1))))
            changes.push_back({static_cast<int64_t>(index), own[index]});
    }
    for (const auto& [index, value] : gather_lists<Change<T>>(ranks, changes)) {
        T& held = values[index];
        if (adds) {
            // Integers wrap round, as on the device.
            if constexpr (std::is_integral_v<T>) {
                held = static_cast<T>(static_cast<uint32_t>(held) + static_cast<uint32_t>(value));
            } else {
                held += value;
            }
        } else if (kind == "set" || (kind == "min" ? !(held < value) : !(held > value))) {
            held = value;
        }
    }
}

}  // namespace

JoinedScatter::JoinedScatter(State& state, const BoundPass& pass, const FieldLayout& target)
    : state_(state), field_(state.fields[target.number]), kind_("set") {
    for (const std::string& kind : scatter_kinds(pass, target.name)) kind_ = kind;
}

void JoinedScatter::begin() {
    const Array& draft = field_.draft();
    const DType dtype = real_dtype(draft.dtype());
    before_ = download(state_.device, draft.viewed_as(dtype, {draft.bytes() / size_of(dtype)}));
    if (kind_ == "add") fill_with_zeros(draft);
}

void JoinedScatter::join() {
    HostArray& values = before_.value();
    const Array draft = field_.draft().viewed_as(values.dtype(), values.shape());
    const HostArray own = download(state_.device, draft);
    const auto apply_as = [&]<typename T>(T /*zero*/) {
        if (values.dtype() == dtype_of<T>())
            apply_changes(*state_.ranks, kind_, values.values<T>(), own.values<T>());
    };
    apply_as(float{});
    apply_as(double{});
    apply_as(int32_t{});
    apply_as(uint32_t{});
    upload_into(state_.device, draft, values);
}

}  // namespace runnel
