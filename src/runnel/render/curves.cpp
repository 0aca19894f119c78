#include "runnel/render/curves.hpp"

#include <limits>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/levels.hpp"

namespace runnel {
namespace {

/// A bin of many cells is shared among threads, each of which takes about this many.
constexpr int64_t cells_per_lane = 1024;
constexpr int64_t max_threads_in_bins = int64_t{1} << 20;

/// The low, high and gap of each bin, over the cells that this rank holds.
template <typename Real>
std::vector<double> own_envelopes(Device& device, const CellSource& source, const Curves& curves,
                                  int64_t first_held) {
    constexpr Real huge = std::numeric_limits<Real>::max();
    const int64_t lanes = std::clamp<int64_t>(curves.cells.count / curves.bins / cells_per_lane, 1,
                                              max_threads_in_bins / curves.bins);
    const int64_t threads = curves.bins * lanes;
    std::vector<Real> parts;
    for (int64_t thread = 0; thread < threads; ++thread)
        parts.insert(parts.end(), {huge, -huge, 0});
    const Array results = upload(device, HostArray({3 * threads}, parts));
    const IndexRange held = overlap_of(curves.cells, {first_held, source.count()});
    const auto windows = held.count == 0
                             ? std::vector<IndexRange>{}
                             : source.windows(held.first - first_held, held.end() - first_held);
    for (const IndexRange& window : windows) {
        std::vector<uint32_t> starts(curves.bins + 1);
        for (int64_t bin = 0; bin <= curves.bins; ++bin) {
            starts[bin] = static_cast<uint32_t>(std::clamp<int64_t>(
                curves.first_cell_of(bin) - first_held - window.first, 0, window.count));
        }
        source.launch("render/envelope.comp", window, threads,
                      {{"starts", reads(upload(device, HostArray({curves.bins + 1}, starts)))},
                       {"envelopes", writes(results)},
                       {"thread_count", threads},
                       {"lanes", lanes}});
    }
    const HostArray found = download(device, results);
    const std::span<const Real> values = found.values<Real>();
    std::vector<double> bins;
    for (int64_t thread = 0; thread < threads; ++thread) {
        if (thread % lanes == 0) bins.insert(bins.end(), {huge, -huge, 0});
        const std::span<double> bin = std::span(bins).last(3);
        bin[0] = std::min<double>(bin[0], values[3 * thread]);
        bin[1] = std::max<double>(bin[1], values[3 * thread + 1]);
        bin[2] = std::max<double>(bin[2], values[3 * thread + 2]);
    }
    return bins;
}

std::vector<Envelope> envelopes_of(Device& device, const CellSource& source, const Curves& curves,
                                   const Compositor& compositor) {
    if (curves.bins == 0) return {};
    const int64_t first = compositor.first_row();
    const std::vector<double> all = compositor.joined(
        source.needs_doubles() ? own_envelopes<double>(device, source, curves, first)
                               : own_envelopes<float>(device, source, curves, first));
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::vector<Envelope> bins(curves.bins, {infinity, -infinity, false});
    for (size_t at = 0; at < all.size(); at += 3) {
        Envelope& bin = bins[at / 3 % bins.size()];
        bin = {std::min(bin.low, all[at]), std::max(bin.high, all[at + 1]),
               bin.has_gap || all[at + 2] != 0};
    }
    return bins;
}

std::string line_name(const CurveField& field, int component) {
    if (field.is_complex) return (component == 0 ? "Re " : "Im ") + field.name;
    return field.cells.components == 1 ? field.name : field.name + '.' + "xyzw"[component];
}

}  // namespace

Curves sample_curves(Device& device, std::span<const CurveField> fields, IndexRange cells,
                     int64_t max_bins, const ViewSettings& settings, const Compositor& compositor) {
    Curves curves{cells, std::min(cells.count, std::max<int64_t>(1, max_bins))};
    std::vector<CellSource> sources;
    for (const CurveField& field : fields) {
        const int64_t length = field.cells.size[0];
        if (length != fields[0].cells.size[0]) {
            throw_input_error("curves share one axis, but '{}' has {} cells and '{}' has {}",
                              fields[0].name, fields[0].cells.size[0], field.name, length);
        }
        for (int component = 0; component < field.cells.components; ++component) {
            if (&field == fields.data() && settings.component.value_or(component) != component)
                continue;
            sources.emplace_back(device, field.cells.values, field.cells.components, 0, length,
                                 component);
            curves.lines.push_back({line_name(field, component),
                                    envelopes_of(device, sources.back(), curves, compositor)});
        }
    }
    curves.range = range_of(device, sources, settings, compositor);
    return curves;
}

}  // namespace runnel
