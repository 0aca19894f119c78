#include "runnel/render/field_picture.hpp"

#include <limits>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/canvas.hpp"
#include "runnel/render/cell_source.hpp"

namespace runnel {
namespace {

/// The cells that one thread takes in a launch; llvmpipe stops longer loops.
constexpr int64_t cells_per_thread = 4096;
constexpr int64_t most_range_threads = 256 * render_group_size;

/// The cells under each pixel along one axis, laid out as render/average.comp reads them.
class Spans {
public:
    /// `cells` stretch over `covered` pixels in the middle of `pixels`.
    Spans(int64_t cells, int64_t covered, int64_t pixels)
        : cells_(2 * pixels), weights_(4 * pixels), first_pixel_((pixels - covered) / 2) {
        // In units in which a cell is `covered` long and a pixel `cells` long, all is exact.
        const auto share = [&](int64_t length) {
            return static_cast<float>(static_cast<double>(length) / static_cast<double>(cells));
        };
        for (int64_t index = 0; index < covered; ++index) {
            const int64_t begin = index * cells;
            const int64_t end = begin + cells;
            const int64_t first = begin / covered;
            const int64_t last = (end - 1) / covered;
            const int64_t pixel = first_pixel_ + index;
            cells_[2 * pixel] = static_cast<int32_t>(first);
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
    int64_t first_cell = 0;
    int64_t width = 0;
    int64_t height = 0;
    bool is_strip = false;
};

Slice slice_of(const Array& field, int components) {
    Shape grid = field.shape();
    const bool has_components = components == 1 || (!grid.empty() && grid.back() == components);
    if (components > 1 && has_components) grid.pop_back();
    if (!has_components || grid.empty() || grid.size() > 3) {
        refuse("cannot draw {} as a grid of 1 to 3 axes with {} values a cell",
               describe(field.shape()), components);
    }
    if (field.size() == 0) return {};
    if (grid.size() == 1) return {0, grid[0], 1, true};
    const int64_t width = grid.back();
    const int64_t height = grid[grid.size() - 2];
    return {grid.size() == 3 ? grid[0] / 2 * height * width : 0, width, height};
}

/// The columns and the rows. A strip has one row, which is averaged once and painted many times.
std::pair<Spans, Spans> lay_out(const Slice& slice, int64_t width, int64_t height) {
    if (slice.width == 0) return {Spans(0, 0, width), Spans(0, 0, height)};
    if (slice.is_strip) return {Spans(slice.width, width, width), Spans(1, 1, 1)};
    const auto fit = [](int64_t cells, int64_t pixels, int64_t other_cells, int64_t other_pixels) {
        const int64_t covered = (cells * other_pixels + other_cells / 2) / other_cells;
        return Spans(cells, std::clamp<int64_t>(covered, 1, pixels), pixels);
    };
    return {fit(slice.width, width, slice.height, height),
            fit(slice.height, height, slice.width, width)};
}

template <typename Real>
ValueRange finite_range(Device& device, const CellSource& cells) {
    constexpr Real huge = std::numeric_limits<Real>::max();
    const int64_t threads =
        std::min(most_range_threads, round_up(cells.count() / 64 + 1, render_group_size));
    const Array lows = upload(device, HostArray({threads}, std::vector<Real>(threads, huge)));
    const Array highs = upload(device, HostArray({threads}, std::vector<Real>(threads, -huge)));
    for (const CellWindow& window : cells.windows(0, cells.count())) {
        cells.launch("render/range.comp", window, threads,
                     {{"lows", writes(lows)}, {"highs", writes(highs)}, {"thread_count", threads}});
    }
    return {std::ranges::min(download(device, lows).values<Real>()),
            std::ranges::max(download(device, highs).values<Real>())};
}

ValueRange finite_range(Device& device, const CellSource& cells) {
    return cells.needs_doubles() ? finite_range<double>(device, cells)
                                 : finite_range<float>(device, cells);
}

class Averager {
public:
    Averager(Device& device, const CellSource& cells, const Slice& slice,
             const ViewSettings& settings)
        : device_(device),
          cells_(cells),
          grid_width_(slice.width),
          width_(settings.width),
          spans_(lay_out(slice, settings.width, settings.height)),
          arguments_(columns().upload_as(device, "column")) {
        const auto [low, high] = settings.range ? *settings.range : finite_range(device, cells);
        for (Argument& table : rows().upload_as(device, "row")) arguments_.push_back(table);
        arguments_.push_back({"width", width_});
        arguments_.push_back({"grid_width", grid_width_});
        // Halves, so that the widest range does not overflow.
        arguments_.push_back({"half_low", low / 2});
        arguments_.push_back({"half_span", high / 2 - low / 2});
        arguments_.push_back({"cells_per_thread", cells_per_thread});
    }

    const Spans& columns() const { return spans_.first; }
    const Spans& rows() const { return spans_.second; }

    /// Each pixel's place in the colour map, from 0 to 1; negative if a cell is not finite.
    Array levels(const PixelBand& band) const {
        Array result = device_.allocate(DType::float32, {band.rows, width_});
        fill_with_zeros(result);
        int64_t row = std::max(band.first_row, rows().first_pixel());
        const int64_t end = std::min(band.first_row + band.rows, rows().end_pixel());
        if (row >= end) return result;
        const auto begin_of = [&](int64_t y) { return rows().first_cell(y) * grid_width_; };
        const auto end_of = [&](int64_t y) { return rows().end_cell(y) * grid_width_; };
        for (const CellWindow& window : cells_.windows(begin_of(row), end_of(end - 1))) {
            while (end_of(row) <= window.first) ++row;
            int64_t past = row;
            while (past < end && begin_of(past) < window.first + window.count) ++past;
            const int64_t threads = (past - row) * width_;
            add(window, row, writes(result).window((row - band.first_row) * width_, threads));
        }
        return result;
    }

private:
    void add(const CellWindow& window, int64_t first_row, const ArrayUse& levels) const {
        const int64_t most_cells = columns().longest() * rows().longest();
        for (int64_t done = 0; done < most_cells; done += cells_per_thread) {
            Arguments arguments = arguments_;
            arguments.push_back({"levels", levels});
            arguments.push_back({"level_count", levels.count});
            arguments.push_back({"first_row", first_row});
            arguments.push_back({"cells_done", done});
            cells_.launch("render/average.comp", window, levels.count, std::move(arguments));
        }
    }

    Device& device_;
    const CellSource& cells_;
    int64_t grid_width_;
    int64_t width_;
    std::pair<Spans, Spans> spans_;
    Arguments arguments_;
};

}  // namespace

Array draw_field(Device& device, const Array& field, int components, const ViewSettings& settings) {
    const Canvas canvas(device, settings);
    const Slice slice = slice_of(field, components);
    const CellSource cells(device, field, components, slice.first_cell, slice.width * slice.height);
    const Averager averager(device, cells, slice, settings);
    const Spans& columns = averager.columns();
    const Spans& rows = averager.rows();
    for (const PixelBand& band : canvas.bands()) {
        const Array levels = averager.levels(slice.is_strip ? PixelBand{0, 1} : band);
        const int64_t top = slice.is_strip ? 0 : rows.first_pixel() - band.first_row;
        const int64_t bottom = slice.is_strip ? band.rows : rows.end_pixel() - band.first_row;
        canvas.paint("render/paint_levels.comp", band,
                     {{"levels", reads(levels)},
                      {"level_count", levels.size()},
                      {"width", settings.width},
                      {"grid_begin", std::array{columns.first_pixel(), top}},
                      {"grid_end", std::array{columns.end_pixel(), bottom}},
                      {"margin_colour", margin_colour},
                      {"not_finite_colour", not_finite_colour}});
    }
    return canvas.pixels();
}

}  // namespace runnel
