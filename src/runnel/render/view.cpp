#include "runnel/render/view.hpp"

#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/ball_picture.hpp"
#include "runnel/render/color_function.hpp"
#include "runnel/render/color_scope.hpp"
#include "runnel/render/curve_picture.hpp"
#include "runnel/render/field_picture.hpp"
#include "runnel/render/particle_picture.hpp"
#include "runnel/render/view_numbers.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel {
namespace {

/// Grids are scaled by an integer: small ones up toward this side, large ones down to twice it.
constexpr int64_t default_side = 1024;
constexpr int strip_height = 128;

const FieldSpec& viewed_field(const Sketch& sketch) {
    return require_named(sketch.fields, sketch.view.field, "field");
}

bool runs_color_function(const ViewSpec& view, const ViewSettings& settings) {
    return view.color && settings.color_function && !settings.volume;
}

/// The columns and rows in which a picture has the members.
std::array<int64_t, 2> sheet_of(const SketchRun& run) {
    // With several swept names, a row has the values of the last.
    const int64_t columns = run.sweep().size() > 1
                                ? std::ssize(run.sweep().back().second)
                                : std::llround(std::ceil(std::sqrt(run.members())));
    return {columns, ceil_div(run.members(), columns)};
}

/// Draws one field of one member.
class FieldPainter {
public:
    FieldPainter(Device& device, SketchRun& run, const std::string& field, int64_t member)
        : device_(device),
          run_(run),
          sketch_(run.sketch()),
          field_(require_named(sketch_.fields, field, "field")),
          member_(member),
          params_(run.member_params(member)) {}

    /// From now on, each rank draws from its own slab. Markers still need all their particles.
    void split(const Compositor& compositor) {
        compositor_ = compositor;
        is_split_ = true;
    }

    Picture draw(const ViewSettings& settings) const {
        const ViewSpec& view = sketch_.view;
        if (is_viewed() && view.particles) return draw_positions(settings);
        const Grid grid = grid_of(field_, params_);
        Picture picture = draw_cells(grid, settings);
        if (!settings.markers || grid.cells() == 0 || !has_markers_over(sketch_, params_, field_))
            return picture;
        const Projection projection(GridFrame({grid.size[0], grid.size[1]}, settings), grid.size,
                                    {extent_of(sketch_, params_, field_, 0, grid.size[0]),
                                     extent_of(sketch_, params_, field_, 1, grid.size[1])});
        draw_markers(device_, view.markers.value(), params_, whole_cells(), projection,
                     settings.marker_scale, picture);
        return picture;
    }

    std::vector<CurveField> curves() const {
        std::vector<CurveField> fields;
        for (const std::string& name : fields_in_picture(sketch_, field_.name)) {
            const DType dtype = require_named(sketch_.fields, name, "field").type.dtype;
            fields.push_back({name, cells_of(name, is_split_), is_complex(dtype)});
        }
        return fields;
    }

private:
    bool is_viewed() const { return field_.name == sketch_.view.field; }

    GridArray cells_of(const std::string& name, bool own_slab) const {
        return {own_slab ? run_.slab(name) : member_values(device_, run_, name, member_),
                require_named(sketch_.fields, name, "field").type.components};
    }

    FieldCells whole_cells() const {
        return [this](const std::string& name) { return cells_of(name, false); };
    }

    Picture draw_cells(const Grid& grid, const ViewSettings& settings) const {
        if (is_viewed() && runs_color_function(sketch_.view, settings) && grid.cells() > 0) {
            return draw_color_function(device_, color_scope_of(run_, member_), run_.step_index(),
                                       whole_cells(), settings);
        }
        if (settings.curve && grid.rank == 1) {
            const std::vector<CurveField> fields = curves();
            const int64_t cells = compositor_.all_rows(fields[0].cells.size[0]);
            return draw_curves(device_, fields, extent_of(sketch_, params_, field_, 0, cells),
                               settings, compositor_);
        }
        const GridArray cells = cells_of(field_.name, is_split_);
        return draw_field(device_, cells.values, cells.components, settings, compositor_);
    }

    Picture draw_positions(const ViewSettings& settings) const {
        const ViewSpec& view = sketch_.view;
        const Array positions = cells_of(field_.name, is_split_).values;
        if (view.balls) {
            const double radius = evaluate(view.balls->radius, params_);
            if (!(radius > 0))
                throw_input_error("the radius of the balls is {}; it must be above 0", radius);
            const Balls balls{radius, cells_of(view.balls->color, is_split_),
                              evaluate_range(view.balls->range, run_.params())};
            return draw_balls(device_, positions, balls, settings, compositor_);
        }
        if (!view.markers || !settings.markers)
            return draw_particles(device_, positions, settings, compositor_);
        Picture picture{Canvas(device_, settings).pixels()};
        fill_with_zeros(picture.pixels);
        const Camera camera =
            settings.camera ? *settings.camera : frame_particles(device_, positions, settings);
        MarkerSpec markers = *view.markers;
        markers.colormap = settings.colormap;
        draw_markers(device_, markers, params_, whole_cells(), {camera, settings},
                     settings.marker_scale, picture);
        picture.range = picture.marker_range;
        return picture;
    }

    Device& device_;
    SketchRun& run_;
    const Sketch& sketch_;
    const FieldSpec& field_;
    int64_t member_;
    const ParamValues& params_;
    Compositor compositor_;
    bool is_split_ = false;
};

Picture draw_member(Device& device, SketchRun& run, const ViewSettings& settings, int64_t member) {
    return FieldPainter(device, run, run.sketch().view.field, member).draw(settings);
}

/// The slabs that all the drawn fields share; empty if the picture needs whole fields.
std::vector<IndexRange> drawn_slabs(const SketchRun& run, const ViewSettings& settings) {
    const ViewSpec& view = run.sketch().view;
    if (run.ranks() == nullptr || !run.sweep().empty() || (view.particles && view.markers) ||
        runs_color_function(view, settings)) {
        return {};
    }
    std::vector<IndexRange> slabs = run.slabs_of(view.field);
    if (view.balls && run.slabs_of(view.balls->color) != slabs) return {};
    for (const std::string& other : view.other_curves) {
        if (run.slabs_of(other) != slabs) return {};
    }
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
    if (settings.curve && grid.size() == 1) {
        settings.width = default_side;
        settings.height = default_side / 2;
        return;
    }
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
    if (view.range) settings.range = evaluate_range(*view.range, run.params());
    if (view.volume_table) apply_volume_table(*view.volume_table, run.params(), settings);
    settings.rgb_follows_data = view.auto_range;
    settings.curve = view.curve.value_or(false);
    if (!view.particles && !view.volume) {
        Shape grid = run.shape_of(view.field);
        if (!run.sweep().empty()) grid.erase(grid.begin());
        grid.resize(viewed_field(run.sketch()).shape.size());
        const auto [columns, rows] = sheet_of(run);
        grid.back() *= columns;
        if (grid.size() > 1) grid[grid.size() - 2] *= rows;
        fit_size_to_grid(settings, grid, view.cells_are_pixels);
        if (settings.curve) settings.width *= static_cast<int>(std::min<int64_t>(columns, 2));
        if (grid.size() == 1)
            settings.height *= static_cast<int>(std::min<int64_t>(rows, settings.curve ? 2 : 16));
    }
    return settings;
}

Picture draw_view(Device& device, SketchRun& run, const ViewSettings& settings) {
    if (const std::vector<IndexRange> slabs = drawn_slabs(run, settings); !slabs.empty()) {
        const Compositor compositor(*run.ranks(), slabs);
        FieldPainter painter(device, run, run.sketch().view.field, 0);
        painter.split(compositor);
        Picture picture = painter.draw(settings);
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

Picture draw_named_field(Device& device, SketchRun& run, const std::string& field,
                         const ViewSettings& settings) {
    return FieldPainter(device, run, field, 0).draw(settings);
}

std::vector<CurveField> curve_fields(Device& device, SketchRun& run, const std::string& field) {
    return FieldPainter(device, run, field, 0).curves();
}

std::vector<std::string> fields_in_picture(const Sketch& sketch, const std::string& field) {
    const ViewSpec& view = sketch.view;
    std::vector<std::string> names{field};
    const auto add = [&](const std::string& name) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    };
    const bool is_viewed = field == view.field;
    const bool is_flat = require_named(sketch.fields, field, "field").shape.size() == 2;
    if (view.markers && (view.particles ? is_viewed : is_flat)) {
        add(view.field);
        add(view.markers->positions);
        for (const auto& look : {view.markers->color, view.markers->size, view.markers->heading}) {
            if (look) add(look->field);
        }
    }
    if (!is_viewed) return names;
    if (view.balls) add(view.balls->color);
    std::ranges::for_each(view.other_curves, add);
    for (const std::string& name : view.color ? free_names_of(*view.color) : NameSet{}) {
        if (find_named(sketch.fields, name) != nullptr &&
            find_named(sketch.populations, name) == nullptr) {
            add(name);
        }
    }
    return names;
}

bool has_markers_over(const Sketch& sketch, const ParamValues& params, const FieldSpec& field) {
    return sketch.view.markers && !sketch.view.particles &&
           grid_of(field, params) == grid_of(viewed_field(sketch), params);
}

void prepare_view(Device& device, SketchRun& run) {
    const FieldSpec& field = viewed_field(run.sketch());
    if (field.type.is_array || field.is_scratch || run.awaits_hand_out()) return;
    // No kernel depends on the picture's size, so a small one will do. It is not tiny where a pixel
    // averages cells, since one thread would then go through a large part of the grid.
    ViewSettings settings = default_view_settings(run);
    const bool averages =
        !settings.volume && !run.sketch().view.particles && !run.sketch().view.color;
    const int64_t side = averages ? 256 : 2;
    const auto [columns, rows] = sheet_of(run);
    settings.width =
        static_cast<int>(std::max(2 * columns, std::min<int64_t>(settings.width, side)));
    settings.height =
        static_cast<int>(std::max(2 * rows, std::min<int64_t>(settings.height, side)));
    draw_view(device, run, settings);
    // The viewer starts with a curve where a picture has a strip.
    settings.curve = true;
    const ViewSpec& view = run.sketch().view;
    if (field.shape.size() == 1 && !view.particles && !view.curve) draw_view(device, run, settings);
}

}  // namespace runnel
