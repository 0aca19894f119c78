#include "runnel/sketch/plan/bins.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel {
namespace {

/// With more bins along an axis, neighbouring floats are farther apart than a bin is wide.
constexpr double max_bins_along = 0x1p24;
constexpr int64_t min_table = 64;
/// Bins of doubles are this much wider than the cutoff, so that rounding cannot put neighbours two
/// bins apart.
constexpr double double_bin_margin = 1 + 0x1p-20;

/// Where kernels work with floats, the bins must fit the rounded lengths.
double length_of(const Formula& formula, const ParamValues& params, const PassSpec& pass,
                 std::string_view what, const Bins& bins) {
    const double exact = evaluate(formula, params);
    const double length = bins.in_doubles ? exact : static_cast<float>(exact);
    if (!(length >= 1e-18 && length <= 1e18)) {
        throw_input_error(pass.origin, "the {} of '{}' is {:.7g}; it must be from 1e-18 to 1e18",
                          what, pass.name, length);
    }
    return length;
}

/// Halves the table until it has no more bins than there are particles.
void fit_table(Bins& bins, int64_t particles) {
    std::array<int64_t, 3> laps{1, 1, 1};
    const auto max_bins = static_cast<double>(std::max(min_table, particles));
    while (static_cast<double>(bins.counts[0] * bins.counts[1]) *
               static_cast<double>(bins.counts[2]) >
           max_bins) {
        const auto longest = std::ranges::max_element(bins.counts) - bins.counts.begin();
        bins.counts.at(longest) /= 2;
        laps.at(longest) *= 2;
    }
    for (size_t axis = 0; axis < 3; ++axis) {
        // With two bins, the one before would also be the one after.
        if (bins.counts.at(axis) < 3) bins.counts.at(axis) = 1;
        if (bins.periods.at(axis) == 0) continue;
        bins.scales.at(axis) =
            static_cast<double>(bins.counts.at(axis) * laps.at(axis)) / bins.periods.at(axis);
    }
}

}  // namespace

Bins plan_bins(const Sketch& sketch, const PassSpec& pass, const ParamValues& params) {
    const auto& search = std::get<NeighborsPassSpec>(pass.body);
    Bins bins{.in_doubles = searches_in_doubles(sketch, search)};
    bins.cutoff = length_of(search.cutoff, params, pass, "cutoff", bins);
    const double width = bins.cutoff * (bins.in_doubles ? double_bin_margin : 1);
    const FieldSpec& positions = require_named(sketch.fields, search.listed_position(), "field");
    for (int axis = 0; axis < std::min(3, positions.type.components); ++axis) {
        const double box = length_of(search.box.at(axis), params, pass, "box", bins);
        const bool periodic = search.periodic.at(axis);
        if (periodic && box < 2 * bins.cutoff) {
            throw_input_error(
                pass.origin,
                "the cutoff of '{}' is {:.7g}, and a periodic box of {:.7g} "
                "allows at most {:.7g}, or a particle would meet two images of another",
                pass.name, bins.cutoff, box, box / 2);
        }
        const double along = periodic ? std::floor(box / width) : std::ceil(box / width);
        bins.counts.at(axis) = static_cast<int64_t>(std::min(along, max_bins_along));
        bins.periods.at(axis) = periodic ? box : 0;
        bins.scales.at(axis) = 1 / width;
    }
    fit_table(bins, grid_of(positions, params).cells());
    return bins;
}

int64_t cell_list_words(int64_t particles, const Bins& bins) {
    return round_up(bins.entry_words() * particles + bins.count() + 1, 4);
}

}  // namespace runnel
