#include "runnel/render/field_picture.hpp"

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/canvas.hpp"
#include "runnel/render/cell_source.hpp"
#include "runnel/render/lattice.hpp"
#include "runnel/render/levels.hpp"
#include "runnel/render/volume_picture.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {
namespace {

/// The max cells that a thread averages in one launch, to stay within llvmpipe's loop cap.
constexpr int64_t cells_per_thread = 4096;

/// The cells under each pixel along one axis, laid out as render/average.comp reads them.
class Spans {
public:
    /// Stretches `cells` cells, after `skipped`, over `covered` pixels in the middle of `pixels`.
    Spans(int64_t cells, int64_t covered, int64_t pixels, int64_t skipped = 0)
        : cells_(2 * pixels), weights_(4 * pixels), first_pixel_((pixels - covered) / 2) {
        // Measure in units where a cell is `covered` long and a pixel `cells` long, so all is
        // exact.
        const auto share = [&](int64_t length) {
            return static_cast<float>(static_cast<double>(length) / static_cast<double>(cells));
        };
        for (int64_t index = 0; index < covered; ++index) {
            const int64_t begin = index * cells;
            const int64_t end = begin + cells;
            const int64_t first = begin / covered;
            const int64_t last = (end - 1) / covered;
            const int64_t pixel = first_pixel_ + index;
            cells_[2 * pixel] = static_cast<int32_t>(skipped + first);
            cells_[2 * pixel + 1] = static_cast<int32_t>(last - first + 1);
            weights_[4 * pixel] = share(std::min(end, (first + 1) * covered) - begin);
            weights_[4 * pixel + 1] = share(covered);
            weights_[4 * pixel + 2] = share(end - last * covered);
            longest_ = std::max(longest_, last - first + 1);
        }
        end_pixel_ = first_pixel_ + covered;
    }

    int64_t first_pixel() const { return first_pixel_; }
    int64_t end_pixel() const { return end_pixel_; }
    int64_t first_cell(int64_t pixel) const { return cells_[2 * pixel]; }
    int64_t end_cell(int64_t pixel) const { return first_cell(pixel) + cells_[2 * pixel + 1]; }
    int64_t longest() const { return longest_; }

    Arguments upload_as(Device& device, const std::string& name) const {
        return {{name + "_cells", reads(upload(device, HostArray({std::ssize(cells_)}, cells_)))},
                {name + "_weights",
                 reads(upload(device, HostArray({std::ssize(weights_)}, weights_)))}};
    }

private:
    std::vector<int32_t> cells_;
    std::vector<float> weights_;
    int64_t first_pixel_;
    int64_t end_pixel_ = 0;
    int64_t longest_ = 0;
};

/// The two axes of a field that are drawn.
struct Slice {
    Array values;
    int64_t first_cell = 0;
    int64_t width = 0;
    int64_t height = 0;
    bool is_strip = false;
};

Slice slice_of(Device& device, const GridArray& field, const ViewSettings& settings) {
    const CellIndex& size = field.size;
    if (field.values.size() == 0) return {field.values};
    if (field.rank < 3) return {field.values, 0, size[0], size[1], field.rank == 1};
    const int axis = settings.slice_axis;
    const int64_t place = settings.slice.value_or(size.at(axis) / 2);
    if (place < 0 || place >= size[axis])
        throw_input_error("there is no slice {} of {}", place, size[axis]);
    if (axis == 2) return {field.values, place * size[0] * size[1], size[0], size[1]};

    Lattice plane{.count = size};
    plane.first[axis] = place;
    plane.count[axis] = 1;
    const auto [across, down] = slice_axes(axis);
    return {gather(device, field, plane), 0, size[across], size[down]};
}

/// The spans of the columns and rows. A 1-D strip has one row, averaged once and painted
/// repeatedly.
std::pair<Spans, Spans> lay_out(const Slice& slice, const ViewSettings& settings) {
    const int64_t width = settings.width;
    const int64_t height = settings.height;
    if (slice.width == 0) return {Spans(0, 0, width), Spans(0, 0, height)};
    if (settings.region) {
        const auto& [first, count] = *settings.region;
        if (std::ranges::min(first) < 0 || std::ranges::min(count) < 1 ||
            first[0] + count[0] > slice.width || first[1] + count[1] > slice.height) {
            throw_input_error("the region to draw is not inside {}x{} cells", slice.width,
                              slice.height);
        }
        const int64_t rows = slice.is_strip ? 1 : height;
        return {Spans(count[0], width, width, first[0]), Spans(count[1], rows, rows, first[1])};
    }
    if (slice.is_strip) return {Spans(slice.width, width, width), Spans(1, 1, 1)};
    const auto fit = [](int64_t cells, int64_t pixels, int64_t other_cells, int64_t other_pixels) {
        const int64_t covered = (cells * other_pixels + other_cells / 2) / other_cells;
        return Spans(cells, std::clamp<int64_t>(covered, 1, pixels), pixels);
    };
    return {fit(slice.width, width, slice.height, height),
            fit(slice.height, height, slice.width, width)};
}

class Averager {
public:
    Averager(Device& device, const Slice& slice, const ViewSettings& settings,
             const ValueRange& range)
        : device_(device),
          grid_width_(slice.width),
          width_(settings.width),
          spans_(lay_out(slice, settings)),
          arguments_(columns().upload_as(device, "column")) {
        for (Argument& table : rows().upload_as(device, "row")) arguments_.push_back(table);
        arguments_.push_back({"width", width_});
        arguments_.push_back({"grid_width", grid_width_});
        for (Argument& end : level_arguments(range, settings.log_scale)) arguments_.push_back(end);
        arguments_.push_back({"cells_per_thread", cells_per_thread});
    }

    const Spans& columns() const { return spans_.first; }
    const Spans& rows() const { return spans_.second; }

    /// Each pixel's position in the color map, from 0 to 1; negative if a cell is not finite.
    Array levels(const CellSource& cells, const IndexRange& band) const {
        Array result = device_.allocate(DType::float32, {band.count, width_});
        fill_with_zeros(result);
        int64_t row = std::max(band.first, rows().first_pixel());
        const int64_t end = std::min(band.end(), rows().end_pixel());
        if (row >= end) return result;
        const auto begin_of = [&](int64_t y) { return rows().first_cell(y) * grid_width_; };
        const auto end_of = [&](int64_t y) { return rows().end_cell(y) * grid_width_; };
        for (const IndexRange& window : cells.windows(begin_of(row), end_of(end - 1))) {
            while (end_of(row) <= window.first) ++row;
            int64_t past = row;
            while (past < end && begin_of(past) < window.end()) ++past;
            const int64_t threads = (past - row) * width_;
            add(cells, window, row, writes(result).window((row - band.first) * width_, threads));
        }
        return result;
    }

private:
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
    std::pair<Spans, Spans> spans_;
    Arguments arguments_;
};

}  // namespace

Picture draw_field(Device& device, const Array& field, int components,
                   const ViewSettings& settings) {
    const GridArray grid(field, components);
    if (settings.volume && grid.rank == 3 && field.size() > 0)
        return draw_volume(device, grid, settings);
    const bool rgb = settings.colormap == rgb_colors;
    const Canvas canvas(device, settings);
    const Slice slice = slice_of(device, grid, settings);
    const auto cells_of = [&](std::optional<int> component) {
        return CellSource(device, slice.values, grid.components, slice.first_cell,
                          slice.width * slice.height, component);
    };
    std::map<std::string, CellSource> layers;
    if (rgb) {
        layers = {{"reds", cells_of(0)}, {"greens", cells_of(1)}, {"blues", cells_of(2)}};
    } else {
        layers.emplace("levels", cells_of(settings.component));
    }
    const ValueRange range = rgb && !settings.range && !settings.log_scale
                                 ? ValueRange{0, 1}
                                 : range_of(device, layers.begin()->second, settings);
    const Averager averager(device, slice, settings, range);
    const Spans& columns = averager.columns();
    const Spans& rows = averager.rows();
    for (const IndexRange& band : canvas.bands()) {
        const IndexRange averaged = slice.is_strip ? IndexRange{0, 1} : band;
        const int64_t top = slice.is_strip ? 0 : rows.first_pixel() - band.first;
        const int64_t bottom = slice.is_strip ? band.count : rows.end_pixel() - band.first;
        Arguments arguments{{"level_count", averaged.count * settings.width},
                            {"width", settings.width},
                            {"grid_begin", std::array{columns.first_pixel(), top}},
                            {"grid_end", std::array{columns.end_pixel(), bottom}},
                            {"margin_color", margin_color},
                            {"not_finite_color", not_finite_color}};
        for (const auto& [name, cells] : layers) {
            arguments.push_back({name, reads(averager.levels(cells, averaged))});
        }
        canvas.paint(rgb ? "render/paint_rgb.comp" : "render/paint_levels.comp", band, arguments);
    }
    return {canvas.pixels(), range};
}

}  // namespace runnel
