#include "runnel/sketch/model/split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace runnel {

int Partition::owner_of(int64_t row) const {
    return static_cast<int>(std::ranges::upper_bound(*slabs, row, {}, &IndexRange::end) -
                            slabs->begin());
}

Grid with_rows(Grid grid, int64_t rows) {
    grid.size.at(grid.rank - 1) = rows;
    return grid;
}

std::optional<size_t> Split::particle_set_of(const std::string& field) const {
    for (size_t set = 0; set < particle_sets.size(); ++set) {
        if (particle_sets[set].contains(field)) return set;
    }
    return std::nullopt;
}

Partition Split::of(const Grid& grid) const {
    if (std::ranges::count(grids, grid) == 0) return {{0, grid.rows()}};
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    auto slabs = std::make_shared<std::vector<IndexRange>>();
    double before = 0;
    for (const double share : shares) {
        const int64_t first = slabs->empty() ? 0 : slabs->back().end();
        before += share;
        slabs->push_back(
            {first, std::llround(before / total * static_cast<double>(grid.rows())) - first});
    }
    const IndexRange own = slabs->at(rank);
    return {own, std::move(slabs), rank, own.count < grid.rows() || sends_to_itself,
            sends_to_itself};
}

}  // namespace runnel
