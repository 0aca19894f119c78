#include "runnel/render/field_picture.hpp"

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/canvas.hpp"
#include "runnel/render/cell_source.hpp"
#include "runnel/render/lattice.hpp"
#include "runnel/render/levels.hpp"
#include "runnel/render/pixel_spans.hpp"
#include "runnel/render/volume_picture.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {
namespace {

/// The max cells that a thread averages in one launch, to stay within llvmpipe's loop cap.
constexpr int64_t cells_per_thread = 4096;

/// The two axes of a field that are drawn.
struct Slice {
    Array values;
    /// Where the held cells start in `values`.
    int64_t first_cell = 0;
    int64_t width = 0;
    int64_t height = 0;
    /// The columns and rows that this rank holds.
    IndexRange columns;
    IndexRange rows;
    bool is_strip = false;
};

Slice slice_of(Device& device, const GridArray& slab, const ViewSettings& settings,
               const Compositor& compositor) {
    const CellIndex size = whole_size(slab, compositor);
    const IndexRange held{compositor.first_row(), slab.size.at(slab.rank - 1)};
    if (std::ranges::min(size) == 0) return {slab.values};
    if (slab.rank == 1) return {slab.values, 0, size[0], 1, held, {0, 1}, true};
    if (slab.rank == 2) return {slab.values, 0, size[0], size[1], {0, size[0]}, held};
    const int axis = settings.slice_axis;
    const int64_t place = slice_place(size, settings);
    if (axis == 2) {
        const bool is_held = overlap_of(held, {place, 1}).count > 0;
        const int64_t first_cell = is_held ? (place - held.first) * size[0] * size[1] : 0;
        return {slab.values, first_cell,   size[0],
                size[1],     {0, size[0]}, {0, is_held ? size[1] : 0}};
    }
    Lattice plane{.count = slab.size};
    plane.first[axis] = place;
    plane.count[axis] = 1;
    const auto [across, down] = slice_axes(axis);
    return {gather(device, slab, plane), 0, size[across], size[down], {0, size[across]}, held};
}

/// The spans of the columns and rows. A 1-D strip has one row, averaged once and painted
/// repeatedly.
std::pair<PixelSpans, PixelSpans> lay_out(const Slice& slice, const ViewSettings& settings) {
    ViewSettings picture = settings;
    if (slice.is_strip) {
        picture.height = 1;
        picture.region = settings.region.value_or(CellRegion{.count = {slice.width, 1}});
    }
    const auto spans = [&](const CellRegion& shown, int64_t across, int64_t down) {
        return std::pair{
            PixelSpans({shown.first[0], shown.count[0]}, slice.columns, across, picture.width),
            PixelSpans({shown.first[1], shown.count[1]}, slice.rows, down, picture.height)};
    };
    if (slice.width == 0) return spans({}, 0, 0);
    const GridFrame frame({slice.width, slice.height}, picture);
    return spans(frame.cells, frame.pixels[0].count, frame.pixels[1].count);
}

class Averager {
public:
    Averager(Device& device, const Slice& slice, const ViewSettings& settings,
             const ValueRange& range)
        : device_(device),
          grid_width_(slice.columns.count),
          width_(settings.width),
          spans_(lay_out(slice, settings)),
          arguments_(columns().upload_as(device, "column")) {
        for (Argument& table : rows().upload_as(device, "row")) arguments_.push_back(table);
        arguments_.push_back({"width", width_});
        arguments_.push_back({"grid_width", grid_width_});
        const int64_t first_held = slice.rows.first * slice.width + slice.columns.first;
        arguments_.push_back({"first_held", static_cast<uint32_t>(first_held)});
        for (Argument& end : level_arguments(range, settings.log_scale)) arguments_.push_back(end);
        arguments_.push_back({"cells_per_thread", cells_per_thread});
    }

    const PixelSpans& columns() const { return spans_.first; }
    const PixelSpans& rows() const { return spans_.second; }

    /// Each pixel's position in the color map, as render/mean_level.glsl stores it.
    Array levels(const CellSource& cells, const IndexRange& band,
                 const Compositor& compositor) const {
        Array result = device_.allocate(DType::uint32, {band.count, width_});
        fill_with_zeros(result);
        const IndexRange held =
            cells.count() == 0 ? IndexRange{} : overlap_of(band, rows().held_pixels());
        if (held.count > 0) add_rows(cells, held, band, result);
        compositor.merge(device_, result, {(held.first - band.first) * width_, held.count * width_},
                         Compositor::Merge::saturating_sum);
        return result;
    }

private:
    void add_rows(const CellSource& cells, const IndexRange& held, const IndexRange& band,
                  const Array& result) const {
        int64_t row = held.first;
        const int64_t end = held.end();
        const auto begin_of = [&](int64_t y) { return rows().first_cell(y) * grid_width_; };
        const auto end_of = [&](int64_t y) { return rows().end_cell(y) * grid_width_; };
        for (const IndexRange& window : cells.windows(begin_of(row), end_of(end - 1))) {
            while (end_of(row) <= window.first) ++row;
            int64_t past = row;
            while (past < end && begin_of(past) < window.end()) ++past;
            const int64_t threads = (past - row) * width_;
            add(cells, window, row, writes(result).window((row - band.first) * width_, threads));
        }
    }

    void add(const CellSource& cells, const IndexRange& window, int64_t first_row,
             const ArrayUse& levels) const {
        const int64_t max_cells = columns().longest() * rows().longest();
        for (int64_t done = 0; done < max_cells; done += cells_per_thread) {
            Arguments arguments = arguments_;
            arguments.push_back({"levels", levels});
            arguments.push_back({"level_count", levels.count});
            arguments.push_back({"first_row", first_row});
            arguments.push_back({"cells_done", done});
            cells.launch("render/average.comp", window, levels.count, std::move(arguments));
        }
    }

    Device& device_;
    int64_t grid_width_;
    int64_t width_;
    std::pair<PixelSpans, PixelSpans> spans_;
    Arguments arguments_;
};

}  // namespace

GridFrame::GridFrame(const std::array<int64_t, 2>& size, const ViewSettings& settings)
    : cells(settings.region.value_or(CellRegion{.count = size})) {
    const std::array<int64_t, 2> room{settings.width, settings.height};
    for (size_t axis = 0; axis < 2; ++axis) {
        if (cells.first[axis] < 0 || cells.count[axis] < 1 ||
            cells.first[axis] + cells.count[axis] > size[axis]) {
            throw_input_error("the region to draw is not inside {}x{} cells", size[0], size[1]);
        }
        const size_t other = 1 - axis;
        const int64_t square = (size[axis] * room[other] + size[other] / 2) / size[other];
        const int64_t covered =
            settings.region ? room[axis] : std::clamp<int64_t>(square, 1, room[axis]);
        pixels[axis] = {(room[axis] - covered) / 2, covered};
    }
}

int64_t slice_place(const CellIndex& size, const ViewSettings& settings) {
    const int64_t slices = size.at(settings.slice_axis);
    const int64_t place = settings.slice.value_or(slices / 2);
    if (place < 0 || place >= slices)
        throw_input_error("there is no slice {} of {}", place, slices);
    return place;
}

Picture draw_field(Device& device, const Array& field, int components, const ViewSettings& settings,
                   const Compositor& compositor) {
    const GridArray grid(field, components);
    if (settings.volume && grid.rank == 3 && std::ranges::min(whole_size(grid, compositor)) > 0)
        return draw_volume(device, grid, settings, compositor);
    const bool rgb = settings.colormap == rgb_colors;
    const Canvas canvas(device, settings);
    const Slice slice = slice_of(device, grid, settings, compositor);
    const auto cells_of = [&](std::optional<int> component) {
        return CellSource(device, slice.values, grid.components, slice.first_cell,
                          slice.columns.count * slice.rows.count, component);
    };
    constexpr std::array channels{"reds", "greens", "blues"};
    const std::vector<CellSource> layers = rgb ? std::vector{cells_of(0), cells_of(1), cells_of(2)}
                                               : std::vector{cells_of(settings.component)};
    const ValueRange range =
        rgb && !settings.range && !settings.log_scale && !settings.rgb_follows_data
            ? ValueRange{0, 1}
            : range_of(device, layers, settings, compositor);
    const Averager averager(device, slice, settings, range);
    const IndexRange& columns = averager.columns().covered_pixels();
    const IndexRange& rows = averager.rows().covered_pixels();
    for (const IndexRange& band : canvas.bands(compositor)) {
        const IndexRange averaged = slice.is_strip ? IndexRange{0, 1} : band;
        const int64_t top = slice.is_strip ? 0 : rows.first - band.first;
        const int64_t bottom = slice.is_strip ? band.count : rows.end() - band.first;
        Arguments arguments{{"level_count", averaged.count * settings.width},
                            {"width", settings.width},
                            {"grid_begin", std::array{columns.first, top}},
                            {"grid_end", std::array{columns.end(), bottom}},
                            {"margin_color", margin_color},
                            {"not_finite_color", not_finite_color}};
        for (size_t layer = 0; layer < layers.size(); ++layer) {
            arguments.push_back({rgb ? channels.at(layer) : "levels",
                                 reads(averager.levels(layers[layer], averaged, compositor))});
        }
        if (!compositor.paints()) continue;
        canvas.paint(rgb ? "render/paint_rgb.comp" : "render/paint_levels.comp", band, arguments);
    }
    return {canvas.pixels(), range};
}

}  // namespace runnel
