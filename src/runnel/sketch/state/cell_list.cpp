#include "runnel/sketch/state/cell_list.hpp"

#include <algorithm>
#include <bit>

#include "runnel/compute/engine.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/primitives/short_keys.hpp"
#include "runnel/ops/primitives/sorting.hpp"

namespace runnel {
namespace {

Array build_cell_list(Device& device, const Field& positions, const Field* count,
                      const Bins& bins) {
    const int64_t particles = positions.grid().cells();
    const auto kernel = [&](bool gives_keys) {
        ArrayKernel made(device, "sketch/passes/cell_list.glsl");
        made.slot("KEYS", flag(gives_keys)).slot("COMPONENTS", positions.type().components);
        made.slot("DOUBLEPOINTS", flag(bins.in_doubles)).slot("ENTRYWORDS", bins.entry_words());
        made.slot("POINT", bins.in_doubles ? "dvec" : "vec");
        for (const auto& [name, value] : bin_arguments(bins))
            made.set(name, std::get<UniformValue>(value));
        made.gather("positions", positions.values());
        made.slot("LIVE", flag(count != nullptr));
        if (count != nullptr) made.gather("count", count->values());
        return made;
    };
    const Array keys = kernel(true).each(DType::uint32, {particles}, 8);
    const auto key_bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(bins.count())));
    return kernel(false)
        .gather("keys", keys)
        .gather("order", argsort_low_bits(device, keys, key_bits))
        .each(DType::uint32, {cell_list_words(particles, bins)}, 8);
}

}  // namespace

Arguments bin_arguments(const Bins& bins) {
    std::array<double, 3> inverses{};
    std::ranges::transform(bins.periods, inverses.begin(),
                           [](double period) { return period > 0 ? 1 / period : 0; });
    return {{"rn_bins", bins.counts},
            {"rn_bin_scales", bins.scales},
            {"rn_periods", bins.periods},
            {"rn_inverse_periods", inverses},
            {"rn_cutoff_squared", bins.cutoff * bins.cutoff}};
}

Array CellListCache::list_of(Device& device, const Field& positions, const Field* count,
                             const Bins& bins) {
    const Key key{&positions, positions.version, count != nullptr ? count->version : 0, bins};
    if (last_ && last_->first == key) return last_->second;
    last_.reset();
    return last_.emplace(key, build_cell_list(device, positions, count, bins)).second;
}

int64_t largest_bin(Device& device, const Array& list, int64_t particles, const Bins& bins) {
    std::vector<int32_t> starts(bins.count() + 1);
    device.finish();
    buffer_of(list).read(4 * bins.entry_words() * particles,
                         std::as_writable_bytes(std::span(starts)));
    int32_t largest = 0;
    for (size_t bin = 1; bin < starts.size(); ++bin) {
        largest = std::max(largest, starts[bin] - starts[bin - 1]);
    }
    return largest;
}

}  // namespace runnel
