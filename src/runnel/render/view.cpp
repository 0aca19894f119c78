#include "runnel/render/view.hpp"

#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/ball_picture.hpp"
#include "runnel/render/field_picture.hpp"
#include "runnel/render/particle_picture.hpp"

namespace runnel {
namespace {

/// Grids are scaled by an integer: small ones up toward this side, large ones down to twice it.
constexpr int64_t default_side = 1024;
constexpr int strip_height = 128;

const FieldSpec& viewed_field(const Sketch& sketch) {
    return require_named(sketch.fields, sketch.view.field, "field");
}

ValueRange range_in(const std::array<Formula, 2>& ends, const SketchRun& run) {
    const double low = evaluate(ends[0], run.params());
    const double high = evaluate(ends[1], run.params());
    if (!std::isfinite(low) || !std::isfinite(high) || low == high) {
        throw_input_error(
            "the range of the [view] is {} to {}; it needs two different, finite ends", low, high);
    }
    return {low, high};
}

/// The columns and rows in which a picture has the members.
std::array<int64_t, 2> sheet_of(const SketchRun& run) {
    // With several swept names, a row has the values of the last.
    const int64_t columns = run.sweep().size() > 1
                                ? std::ssize(run.sweep().back().second)
                                : std::llround(std::ceil(std::sqrt(run.members())));
    return {columns, ceil_div(run.members(), columns)};
}

/// Gives a field's values in the rows that this rank draws.
using FieldValues = std::function<Array(const std::string& field)>;

Balls balls_of(const BallSpec& spec, const SketchRun& run, int64_t member,
               const FieldValues& values_of) {
    const double radius = evaluate(spec.radius, run.member_params(member));
    if (!(radius > 0))
        throw_input_error("the radius of the balls is {}; it must be above 0", radius);
    const int components = require_named(run.sketch().fields, spec.color, "field").type.components;
    return {radius, {values_of(spec.color), components}, range_in(spec.range, run)};
}

Picture draw_values(Device& device, const SketchRun& run, const ViewSettings& settings,
                    int64_t member, const FieldValues& values_of, const Compositor& compositor) {
    const FieldSpec& field = viewed_field(run.sketch());
    const Array values = values_of(field.name);
    const ViewSpec& view = run.sketch().view;
    if (view.balls) {
        return draw_balls(device, values, balls_of(*view.balls, run, member, values_of), settings,
                          compositor);
    }
    if (view.particles) return draw_particles(device, values, settings, compositor);
    return draw_field(device, values, field.type.components, settings, compositor);
}

Picture draw_member(Device& device, SketchRun& run, const ViewSettings& settings, int64_t member) {
    const auto values_of = [&](const std::string& field) {
        return member_values(device, run, field, member);
    };
    return draw_values(device, run, settings, member, values_of, {});
}

/// The slabs that all the drawn fields share; empty if they have none in common.
std::vector<IndexRange> drawn_slabs(const SketchRun& run) {
    if (run.ranks() == nullptr || !run.sweep().empty()) return {};
    const ViewSpec& view = run.sketch().view;
    std::vector<IndexRange> slabs = run.slabs_of(view.field);
    if (view.balls && run.slabs_of(view.balls->color) != slabs) return {};
    return slabs;
}

/// Draws the members side by side, with a black line between them.
Picture draw_sheet(Device& device, SketchRun& run, const ViewSettings& settings) {
    constexpr uint32_t black = 0xff000000;
    const auto [columns, rows] = sheet_of(run);
    const int64_t across = (settings.width + 1) / columns;
    const int64_t down = (settings.height + 1) / rows;
    if (std::min(across, down) < 2)
        throw_input_error("a picture of {}x{} is too small for {} members", settings.width,
                          settings.height, run.members());
    ViewSettings tile = settings;
    tile.width = static_cast<int>(across - 1);
    tile.height = static_cast<int>(down - 1);
    std::vector<uint32_t> tiles;
    ValueRange range{};
    run.on_own_members([&] {
        for (int64_t member = 0; member < run.members(); ++member) {
            const Picture picture = draw_member(device, run, tile, member);
            const HostArray pixels = download(device, picture.pixels);
            std::ranges::copy(pixels.values<uint32_t>(), std::back_inserter(tiles));
            range = picture.range;
        }
    });
    if (run.ranks() != nullptr) tiles = gather_lists<uint32_t>(*run.ranks(), tiles);
    HostArray sheet(DType::uint32, {settings.height, settings.width});
    std::ranges::fill(sheet.values<uint32_t>(), black);
    for (int64_t member = 0; member < run.members(); ++member) {
        const int64_t corner = member / columns * down * settings.width + member % columns * across;
        for (int64_t row = 0; row < tile.height; ++row) {
            std::copy_n(tiles.begin() + (member * tile.height + row) * tile.width, tile.width,
                        sheet.values<uint32_t>().begin() + corner + row * settings.width);
        }
    }
    return {upload(device, sheet), range};
}

}  // namespace

Array member_values(Device& device, SketchRun& run, const std::string& field, int64_t member) {
    const Shape shape = run.shape_of(field);
    Array all = run.field(field).reshaped(shape);
    if (run.sweep().empty()) return all;
    Array one = device.engine().allocate_pooled(all.dtype(), Shape(shape.begin() + 1, shape.end()));
    copy_elements(device, all, member * one.size(), one, 0, one.size());
    const PopulationSpec* population = population_of(run.sketch(), field);
    if (population == nullptr) return one;
    Shape live = one.shape();
    live.front() = run.read(population->name).values<int32_t>()[member];
    return one.viewed_as(one.dtype(), live);
}

void fit_size_to_grid(ViewSettings& settings, const Shape& grid, bool exactly) {
    const int64_t width = std::max<int64_t>(1, grid.back());
    const int64_t height = grid.size() == 1 ? 1 : std::max<int64_t>(1, grid[grid.size() - 2]);
    const int64_t longer = std::max(width, height);
    const int64_t enlarge = exactly ? 1 : std::max<int64_t>(1, default_side / longer);
    const int64_t reduce = exactly ? 1 : ceil_div(longer, 2 * default_side);
    settings.width = static_cast<int>(ceil_div(width * enlarge, reduce));
    settings.height =
        grid.size() == 1 ? strip_height : static_cast<int>(ceil_div(height * enlarge, reduce));
}

ViewSettings default_view_settings(const SketchRun& run) {
    const ViewSpec& view = run.sketch().view;
    ViewSettings settings{.colormap = view.colormap, .volume = view.volume};
    if (view.range) settings.range = range_in(*view.range, run);
    if (!view.particles && !view.volume) {
        Shape grid = run.shape_of(view.field);
        if (!run.sweep().empty()) grid.erase(grid.begin());
        grid.resize(viewed_field(run.sketch()).shape.size());
        const auto [columns, rows] = sheet_of(run);
        grid.back() *= columns;
        if (grid.size() > 1) grid[grid.size() - 2] *= rows;
        fit_size_to_grid(settings, grid, view.cells_are_pixels);
        if (grid.size() == 1) settings.height *= static_cast<int>(std::min<int64_t>(rows, 16));
    }
    return settings;
}

Picture draw_view(Device& device, SketchRun& run, const ViewSettings& settings) {
    if (const std::vector<IndexRange> slabs = drawn_slabs(run); !slabs.empty()) {
        const Compositor compositor(*run.ranks(), slabs);
        const auto slab_of = [&](const std::string& field) { return run.slab(field); };
        Picture picture = draw_values(device, run, settings, 0, slab_of, compositor);
        broadcast_picture(device, *run.ranks(), compositor.painter(), picture);
        return picture;
    }
    if (run.members() > 1 || (run.ranks() != nullptr && !run.sweep().empty()))
        return draw_sheet(device, run, settings);
    Picture picture = draw_member(device, run, settings, 0);
    // Unlike devices may round differently, and the ranks must agree.
    if (run.ranks() != nullptr) broadcast_picture(device, *run.ranks(), 0, picture);
    return picture;
}

void prepare_view(Device& device, SketchRun& run) {
    const FieldSpec& field = viewed_field(run.sketch());
    if (field.type.is_array || field.is_scratch) return;
    // No kernel depends on the picture's size, so a tiny one will do.
    ViewSettings settings = default_view_settings(run);
    const auto [columns, rows] = sheet_of(run);
    settings.width = static_cast<int>(2 * columns);
    settings.height = static_cast<int>(2 * rows);
    draw_view(device, run, settings);
}

}  // namespace runnel
