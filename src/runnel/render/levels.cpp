#include "runnel/render/levels.hpp"

#include <cmath>
#include <limits>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/canvas.hpp"

namespace runnel {
namespace {

constexpr int64_t max_threads = 256 * render_group_size;
constexpr double widest_log_ratio = 1e12;

template <typename Real>
ValueRange finite_range(Device& device, const CellSource& cells, bool positive) {
    constexpr Real huge = std::numeric_limits<Real>::max();
    const int64_t threads =
        std::min(max_threads, round_up(cells.count() / 64 + 1, render_group_size));
    const Array lows = upload(device, HostArray({threads}, std::vector<Real>(threads, huge)));
    const Array highs = upload(device, HostArray({threads}, std::vector<Real>(threads, -huge)));
    for (const IndexRange& window : cells.windows(0, cells.count())) {
        cells.launch("render/range.comp", window, threads,
                     {{"lows", writes(lows)},
                      {"highs", writes(highs)},
                      {"thread_count", threads},
                      {"positive_only", positive}});
    }
    return {std::ranges::min(download(device, lows).values<Real>()),
            std::ranges::max(download(device, highs).values<Real>())};
}

}  // namespace

ValueRange range_of(Device& device, const CellSource& cells, const ViewSettings& settings,
                    const Compositor& compositor) {
    return range_of(device, std::span(&cells, 1), settings, compositor);
}

ValueRange range_of(Device& device, std::span<const CellSource> sources,
                    const ViewSettings& settings, const Compositor& compositor) {
    const bool log_scale = settings.log_scale;
    if (settings.range) {
        if (log_scale && std::ranges::min(*settings.range) <= 0) {
            throw_input_error("a log scale needs a range above 0");
        }
        return *settings.range;
    }
    constexpr double infinity = std::numeric_limits<double>::infinity();
    ValueRange own{infinity, -infinity};
    for (const CellSource& cells : sources) {
        const ValueRange part = cells.needs_doubles()
                                    ? finite_range<double>(device, cells, log_scale)
                                    : finite_range<float>(device, cells, log_scale);
        if (part[0] <= part[1]) own = {std::min(own[0], part[0]), std::max(own[1], part[1])};
    }
    const auto [low, high] = compositor.widest(own);
    if (low > high) return log_scale ? ValueRange{1, 10} : ValueRange{0, 1};
    return {log_scale ? std::max(low, high / widest_log_ratio) : low, high};
}

Arguments level_arguments(const ValueRange& range, bool log_scale) {
    const double low = log_scale ? std::log2(range[0]) : range[0];
    const double high = log_scale ? std::log2(range[1]) : range[1];
    // Pass halves, so that even the widest range does not overflow.
    return {{"half_low", low / 2}, {"half_span", high / 2 - low / 2}, {"log_scale", log_scale}};
}

}  // namespace runnel
