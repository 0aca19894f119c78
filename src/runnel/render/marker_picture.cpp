#include "runnel/render/marker_picture.hpp"

#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/render/canvas.hpp"
#include "runnel/render/levels.hpp"
#include "runnel/render/particle_picture.hpp"
#include "runnel/render/view_numbers.hpp"

namespace runnel {
namespace {

/// The words that render/marker_layers.glsl has for a pixel, and the floats of a heading.
constexpr int64_t layer_words = 3;
constexpr int heading_floats = 3;

/// Windows of particles that can be bound in any field, even one of dvec4.
std::vector<IndexRange> particle_windows(Device& device, int64_t count, int64_t lanes = 1) {
    constexpr int64_t widest_cell_bytes = 32;
    const int64_t max_particles = (int64_t{1} << 22) / lanes;
    if (count == 0) return {};
    return split_evenly(
        {0, count}, std::min(max_particles, device.engine().window_bytes() / widest_cell_bytes));
}

/// One of the markers' looks, as `floats` numbers for each particle.
class ParticleFloats {
public:
    ParticleFloats(Device& device, const std::optional<ParticleValue>& source,
                   const FieldCells& cells_of, int64_t count, int floats)
        : floats_(source ? floats : 0),
          values_(device.allocate(DType::float32, {std::max<int64_t>(1, count * floats_)})) {
        if (!source) return;
        const GridArray field = cells_of(source->field);
        if (field.size[0] != count) {
            throw_input_error("{} markers cannot take their looks from '{}', which has {} cells",
                              count, source->field, field.size[0]);
        }
        const CellSource cells(device, field.values, field.components, 0, count);
        for (const IndexRange& window : particle_windows(device, count)) {
            const ArrayUse part =
                writes(values_).window(window.first * floats, window.count * floats);
            cells.launch("render/marker_values.comp", window, window.count,
                         {{"values", part.as_words()},
                          {"first_component", source->first},
                          {"component_count", source->count},
                          {"is_heading", floats == heading_floats}});
        }
    }

    const Array& values() const { return values_; }

    void add_as(const std::string& name, const IndexRange& window, Arguments& arguments) const {
        arguments.push_back({"has_" + name, floats_ > 0});
        arguments.push_back(
            {name, reads(values_)
                       .window(window.first * floats_, std::max<int64_t>(1, window.count * floats_))
                       .as_words()});
    }

private:
    int floats_;
    Array values_;
};

double marker_radius(const MarkerSpec& markers, const ParamValues& params, double span,
                     int64_t count) {
    // By default, evenly spread markers cover about a tenth of the picture.
    if (!markers.radius) return span * std::min(0.012, 0.18 / std::sqrt(count + 1));
    const double radius = evaluate(*markers.radius, params);
    if (!(radius > 0) || std::isinf(radius))
        throw_input_error("the radius of the markers is {}; it must be above 0", radius);
    return radius;
}

/// In pixels. The larger a crowd, the sooner its markers stop growing, which bounds the work.
double largest_radius_among(int64_t count) {
    return std::max(120.0, 32'000 / std::sqrt(count + 1));
}

/// The threads for each marker, so that none loops over more pixels than llvmpipe's cap allows.
int64_t lanes_for(double radius, const Projection& projection) {
    constexpr int64_t pixels_per_lane = 4096;
    const auto side = static_cast<int64_t>(2 * radius) + 2;
    const int64_t rows = std::min(side, projection.rows.count);
    return std::min(rows,
                    ceil_div(rows * std::min(side, projection.columns.count), pixels_per_lane));
}

}  // namespace

Projection::Projection(const Camera& camera, const ViewSettings& settings)
    : center(camera.center),
      columns{0, settings.width},
      rows{0, settings.height},
      axes(camera.axes()),
      pixels_per_unit(std::min(settings.width, settings.height) / std::abs(camera.span)),
      span(std::abs(camera.span)) {
    for (Point& axis : axes) {
        for (double& part : axis) part *= std::copysign(pixels_per_unit, camera.span);
    }
}

Projection::Projection(const GridFrame& frame, const CellIndex& size,
                       const std::array<ValueRange, 2>& extent)
    : columns(frame.pixels[0]), rows(frame.pixels[1]) {
    for (size_t axis = 0; axis < 2; ++axis) {
        const double length = extent[axis][1] - extent[axis][0];
        const double cell = length / static_cast<double>(size[axis]);
        const auto shown = static_cast<double>(frame.cells.count[axis]);
        center[axis] =
            extent[axis][0] + cell * (static_cast<double>(frame.cells.first[axis]) + shown / 2);
        axes[axis][axis] = static_cast<double>(frame.pixels[axis].count) / (shown * cell);
        span *= std::sqrt(std::abs(length));
    }
    pixels_per_unit = std::sqrt(std::abs(axes[0][0] * axes[1][1]));
}

void draw_markers(Device& device, const MarkerSpec& markers, const ParamValues& params,
                  const FieldCells& cells_of, const Projection& projection, float scale,
                  Picture& picture) {
    const CellSource particles = particles_of(device, cells_of(markers.positions).values);
    const int64_t count = particles.count();
    const ParticleFloats colors(device, markers.color, cells_of, count, 1);
    const ParticleFloats sizes(device, markers.size, cells_of, count, 1);
    const ParticleFloats headings(device, markers.heading, cells_of, count, heading_floats);
    ViewSettings coloring;
    if (markers.range) coloring.range = evaluate_range(*markers.range, params, "markers' range");
    picture.marker_range = range_of(
        device, CellSource(device, colors.values(), 1, 0, markers.color ? count : 0), coloring);

    const int64_t width = picture.pixels.shape()[1];
    const auto& [right, down, away] = projection.axes;
    const IndexRange& columns = projection.columns;
    const auto middle_of = [](const IndexRange& pixels) {
        return static_cast<double>(pixels.first + pixels.end() - 1) / 2;
    };
    const double radius =
        marker_radius(markers, params, projection.span, count) * scale * projection.pixels_per_unit;
    const auto [least, greatest] =
        markers.size ? range_of(device, CellSource(device, sizes.values(), 1, 0, count), {})
                     : ValueRange{1, 1};
    const double largest = largest_radius_among(count);
    const int64_t lanes =
        lanes_for(std::min(largest, radius * std::max({1.0, -least, greatest})), projection);
    Arguments shared = level_arguments(picture.marker_range, false);
    for (Argument& stops : colormap_arguments(device, markers.colormap)) shared.push_back(stops);
    shared.insert(shared.end(),
                  {{"kind", static_cast<int>(markers.kind)},
                   {"plain_color", markers.plain_color},
                   {"not_finite_color", not_finite_color},
                   {"center", projection.center},
                   {"center_pixel", std::array{middle_of(columns), middle_of(projection.rows)}},
                   {"right", right},
                   {"down", down},
                   {"away", away},
                   {"width", width},
                   {"lanes", lanes},
                   {"base_radius", radius},
                   {"largest_radius", largest}});
    const int64_t row_bytes = size_of(DType::uint32) * layer_words * width;
    for (const IndexRange& band :
         split_evenly(projection.rows, device.engine().window_bytes() / row_bytes)) {
        const int64_t pixels = band.count * width;
        const Array layers = device.allocate(DType::uint32, {layer_words * pixels});
        fill_with_zeros(layers);
        for (const bool finds_order : {true, false}) {
            for (const IndexRange& window : particle_windows(device, count, lanes)) {
                Arguments arguments = shared;
                colors.add_as("colors", window, arguments);
                sizes.add_as("sizes", window, arguments);
                headings.add_as("headings", window, arguments);
                arguments.insert(arguments.end(),
                                 {{"layers", writes(layers)},
                                  {"finds_order", finds_order},
                                  {"band_begin", std::array{columns.first, band.first}},
                                  {"band_end", std::array{columns.end(), band.end()}}});
                particles.launch("render/markers.comp", window, window.count * lanes, arguments);
            }
        }
        device.engine()
            .kernel("render/paint_markers.comp")
            .dispatch_linear(ceil_div(pixels, render_group_size),
                             {{"pixels", writes(picture.pixels).window(band.first * width, pixels)},
                              {"pixel_count", pixels},
                              {"layers", reads(layers)}});
    }
}

}  // namespace runnel
