#include "runnel/sketch/state/cell_list.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/core/named.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/primitives/short_keys.hpp"
#include "runnel/ops/primitives/sorting.hpp"

namespace runnel {
namespace {

/// Past this, neighbouring floats are farther apart than a bin is wide.
constexpr double max_bins_along = 0x1p24;
constexpr int64_t min_table = 64;
constexpr int64_t words_per_particle = 4;

/// Kernels work with floats, so the bins must fit the rounded lengths.
double length_of(const Formula& formula, const ParamValues& params, const PassSpec& pass,
                 std::string_view what) {
    const double length = static_cast<float>(evaluate(formula, params));
    if (!(length >= 1e-18 && length <= 1e18)) {
        throw_input_error(pass.origin, "the {} of '{}' is {:.7g}; it must be from 1e-18 to 1e18",
                          what, pass.name, length);
    }
    return length;
}

Array build_cell_list(Device& device, const Field& positions, const Bins& bins) {
    const int64_t particles = positions.grid().cells();
    const auto kernel = [&](bool gives_keys) {
        ArrayKernel made(device, "sketch/passes/cell_list.glsl");
        made.slot("KEYS", flag(gives_keys)).slot("COMPONENTS", positions.type().components);
        for (const auto& [name, value] : bins.arguments())
            made.set(name, std::get<UniformValue>(value));
        made.gather("positions", positions.values());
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

Bins::Bins(const Sketch& sketch, const PassSpec& pass, const ParamValues& params) {
    const auto& search = std::get<NeighborsPassSpec>(pass.body);
    cutoff_ = length_of(search.cutoff, params, pass, "cutoff");
    const FieldSpec& positions = require_named(sketch.fields, search.position, "field");
    for (int axis = 0; axis < std::min(3, positions.type.components); ++axis) {
        const double box = length_of(search.box.at(axis), params, pass, "box");
        const bool periodic = search.periodic.at(axis);
        if (periodic && box < 2 * cutoff_) {
            throw_input_error(
                pass.origin,
                "the cutoff of '{}' is {:.7g}, and a periodic box of {:.7g} "
                "allows at most {:.7g}, or a particle would meet two images of another",
                pass.name, cutoff_, box, box / 2);
        }
        const double bins = periodic ? std::floor(box / cutoff_) : std::ceil(box / cutoff_);
        counts_.at(axis) = static_cast<int64_t>(std::min(bins, max_bins_along));
        periods_.at(axis) = periodic ? box : 0;
        scales_.at(axis) = 1 / cutoff_;
    }
    fit_table(grid_of(positions, params).cells());
}

void Bins::fit_table(int64_t particles) {
    std::array<int64_t, 3> laps{1, 1, 1};
    const auto most = static_cast<double>(std::max(min_table, particles));
    while (static_cast<double>(counts_[0] * counts_[1]) * static_cast<double>(counts_[2]) > most) {
        const auto longest = std::ranges::max_element(counts_) - counts_.begin();
        counts_.at(longest) /= 2;
        laps.at(longest) *= 2;
    }
    for (size_t axis = 0; axis < 3; ++axis) {
        // With two bins, the one before would also be the one after.
        if (counts_.at(axis) < 3) counts_.at(axis) = 1;
        if (periods_.at(axis) == 0) continue;
        scales_.at(axis) =
            static_cast<double>(counts_.at(axis) * laps.at(axis)) / periods_.at(axis);
    }
}

Arguments Bins::arguments() const {
    std::array<double, 3> inverses{};
    std::ranges::transform(periods_, inverses.begin(),
                           [](double period) { return period > 0 ? 1 / period : 0; });
    return {{"rn_bins", counts_},
            {"rn_bin_scales", scales_},
            {"rn_periods", periods_},
            {"rn_inverse_periods", inverses},
            {"rn_cutoff_squared", cutoff_ * cutoff_}};
}

int64_t cell_list_words(int64_t particles, const Bins& bins) {
    return round_up(words_per_particle * particles + bins.count() + 1, 4);
}

Array CellListCache::list_of(Device& device, const Field& positions, const Bins& bins) {
    const Key key{&positions, positions.version, bins};
    if (last_ && last_->first == key) return last_->second;
    last_.reset();
    return last_.emplace(key, build_cell_list(device, positions, bins)).second;
}

int64_t largest_bin(Device& device, const Array& list, int64_t particles, const Bins& bins) {
    std::vector<int32_t> starts(bins.count() + 1);
    device.finish();
    buffer_of(list).read(4 * words_per_particle * particles,
                         std::as_writable_bytes(std::span(starts)));
    int32_t largest = 0;
    for (size_t bin = 1; bin < starts.size(); ++bin) {
        largest = std::max(largest, starts[bin] - starts[bin - 1]);
    }
    return largest;
}

}  // namespace runnel
