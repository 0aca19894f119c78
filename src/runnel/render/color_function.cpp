#include "runnel/render/color_function.hpp"

#include <algorithm>

#include "runnel/compute/launcher.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/canvas.hpp"
#include "runnel/render/color_scope.hpp"
#include "runnel/render/levels.hpp"
#include "runnel/sketch/codegen/generator.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/model/reserved_names.hpp"
#include "runnel/sketch/state/faults.hpp"

namespace runnel {
namespace {

/// The largest radius that a pass can have, since any offset is allowed.
constexpr double any_radius = 1'000'000;
/// The picture, the color map and the record of faults.
constexpr int own_storage_blocks = 3;
/// The passes that a loop is taken to make if they cannot be counted.
constexpr double open_loop_passes = 256;

/// Renames the function, as a field or param may be called `color` too. Returns its line.
SourceLine rename_color_function(SourceText& code, const Origin& origin, size_t axes) {
    const std::vector<Token> tokens = tokenize(code);
    const std::string point = format_text("vec{}", axes);
    TokenEdits edits;
    for (size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at] != "color" || token_at(tokens, at + 1) != "(" ||
            !tokens[at - 1].is_one_of("vec3 vec4 dvec3 dvec4")) {
            continue;
        }
        size_t type = at + 2;
        while (token_at(tokens, type).is_one_of("const in highp mediump lowp")) ++type;
        if (token_at(tokens, type).is_one_of(format_text("{0} d{0}", point)) &&
            token_at(tokens, type + 2) == ")") {
            edits[at] = "rn_color";
        }
    }
    if (edits.empty()) {
        throw_input_error(origin, "the view's color needs a function vec3 color({} position)",
                          point);
    }
    apply_edits(code, tokens, edits);
    return code[tokens[edits.rbegin()->first].line];
}

/// The user's code, with the names that only a color function has, and an update() that calls it.
SourceText color_stencil(const Sketch& scope, const FieldSpec& viewed, const NameSet& names) {
    const ColorFunctionSpec& function = scope.view.color.value();
    const size_t axes = viewed.shape.size();
    SourceText code = function.code;
    const SourceLine entry = rename_color_function(code, function.origin, axes);
    const auto wanted = [&](const std::string& name) {
        return std::vector<Slots>(names.contains(name) && !has_name(scope, name) ? 1 : 0);
    };
    Lists lists{
        {"COLORMAP", wanted("colormap")}, {"PIXELSIZE", wanted("pixel_size")}, {"AXIS", {}}};
    for (size_t axis = 0; scope.grid && axis < std::min(axes, scope.grid->shape.size()); ++axis) {
        const std::string name(1, axis_names[axis]);
        if (wanted(name).empty()) continue;
        lists["AXIS"].push_back({{"NAME", name},
                                 {"ORIGIN", scope.grid->origin_params.at(axis)},
                                 {"SPACING", scope.grid->spacing_params.at(axis)}});
    }
    // Messages about the added lines show the function's own.
    SourceText stencil;
    for (const SourceLine& line : fill_template("render/color_names.glsl", {}, lists))
        stencil.emplace_back(entry).code = line.code;
    stencil.insert(stencil.end(), code.begin(), code.end());
    stencil.emplace_back(entry).code =
        format_text("void update() {{ rn_keep_color(rn_color(rn_point.{}).rgb); }}",
                    axis_names.substr(0, axes));
    return stencil;
}

/// The values of the scope's fields. A set of particles gets its dead rows back.
std::map<std::string, Array> scope_values(Device& device, const PlanInputs& inputs,
                                          const FieldCells& cells_of) {
    std::map<std::string, Array> values;
    for (const FieldSpec& field : inputs.sketch.fields) {
        if (field.type.is_array || field.is_scratch) {
            throw_input_error(inputs.sketch.view.color->origin,
                              "a colour function cannot read '{}'; let a [[measure]] pass put "
                              "what it needs in another field",
                              field.name);
        }
        const GridArray live = cells_of(field.name);
        const Shape shape = grid_of(field, inputs.params).shape(live.components);
        Array all = live.values;
        if (all.size() != element_count(shape)) {
            all = device.allocate(all.dtype(), shape);
            fill_with_zeros(all);
            if (live.values.size() > 0)
                copy_elements(device, unpack(device, live.values), 0, all, 0, live.values.size());
        }
        values.emplace(field.name, std::move(all));
    }
    return values;
}

/// Everything that the kernel's source follows from, which is quicker to list than to generate.
std::string color_kernel_key(const BoundPass& pass) {
    std::string key = "color function " + glsl_extent(pass.grid) + flag(pass.code.in_doubles);
    for (const SourceLine& line : pass.code.text) key += line.code + '\n';
    for (const auto& [name, entries] : pass.scope.lists) {
        for (const Slots& entry : entries) {
            for (const auto& [slot, text] : entry) key += format_text("{} {};", name, text);
        }
    }
    for (const FieldLayout& field : pass.read()) {
        key += format_text("{} {} {} {}", field.name, field.type.glsl, field.packed,
                           describe(field.grid.shape()));
        for (const auto& [low, high] : field.edges)
            key += format_text(" {} {};", static_cast<int>(low.kind), static_cast<int>(high.kind));
    }
    return key;
}

Kernel compile_color_function(Engine& engine, const Sketch& scope, BoundPass& pass) {
    const KernelPlan plan{.form = CellsForm{"rn_color_pixel", static_cast<int>(render_group_size)},
                          .inputs = pass.read()};
    const auto blocks = std::ranges::count(plan.inputs, false, &FieldLayout::packed);
    if (const int room = engine.limits().storage_blocks - own_storage_blocks; blocks > room) {
        throw_input_error(pass.origin,
                          "a colour function can read {} fields on this device, not {}", room,
                          blocks);
    }
    for (const Token& token : tokenize(pass.code.text)) {
        if (token.text.starts_with("rn_given_"))
            throw_input_error(pass.code.text[token.line], "only a pass knows what was given");
    }
    try {
        Kernel kernel = engine.cached_kernel(color_kernel_key(pass), [&] {
            const SourceText frame =
                fill_template("render/color_pixel.glsl",
                              {{"DOUBLES", flag(pass.code.uses_doubles)},
                               {"SCALAR", pass.code.in_doubles ? "double" : "float"}},
                              {});
            pass.code.text.insert(pass.code.text.begin(), frame.begin(), frame.end());
            return generate_shader(pass, plan);
        });
        if (pass.code.unread_line)
            throw_input_error(*pass.code.unread_line, "this is not GLSL 4.30");
        return kernel;
    } catch (const ShaderError& error) {
        throw ShaderError(in_users_words(error.what(), scope, pass), error.glsl);
    }
}

/// The arguments that any pass of this code would have.
Arguments stencil_arguments(Device& device, const BoundPass& pass, const ParamValues& params,
                            const std::map<std::string, Array>& values, int64_t step) {
    Arguments arguments{{"rn_clock", std::array<int64_t, 4>{step, 0, 1, 1}},
                        {"rn_first_row", 0},
                        {"rn_opaque_zero", 0}};
    if (pass.code.builds_doubles()) arguments.push_back({"rn_zero", 0});
    if (pass.scope.draws_random_numbers) arguments.push_back({"rn_seed", std::array{0, 0}});
    for (const ParamSpec* param : pass.scope.params)
        arguments.push_back({param->name, uniform_value(*param, params)});
    for (const FieldLayout& field : pass.read()) {
        const Array& stored = values.at(field.name);
        const Array cells =
            field.packed ? pack(device, stored, field.type.components) : unpack(device, stored);
        arguments.push_back({"rn_in_" + field.name + "_words", reads(cells).as_words()});
        for (size_t side = 0; side < 2 && field.has_constant_edge(); ++side) {
            Point beyond{};
            for (size_t axis = 0; axis < beyond.size(); ++axis)
                beyond[axis] = evaluate(field.edges[axis][side].value, params);
            UniformValue value(beyond);
            if (is_integer(field.type.dtype)) value.kind = UniformValue::Kind::integer;
            arguments.push_back({(side == 0 ? "rn_below_" : "rn_above_") + field.name, value});
        }
    }
    return arguments;
}

/// The arguments that say where in the grid each pixel lies.
Arguments pixel_arguments(const Grid& grid, const ViewSettings& settings) {
    const int fixed = grid.rank == 3 ? settings.slice_axis : 2;
    const std::array<int, 2> axes = slice_axes(fixed);
    const GridFrame frame({grid.size.at(axes[0]), grid.size.at(axes[1])}, settings);
    Point corner{};
    if (grid.rank == 3) corner.at(fixed) = static_cast<double>(slice_place(grid.size, settings));
    std::array<Point, 2> strides{};
    for (size_t side = 0; side < 2; ++side) {
        const double cells = static_cast<double>(frame.cells.count[side]) /
                             static_cast<double>(frame.pixels[side].count);
        strides[side].at(axes[side]) = cells;
        corner.at(axes[side]) = static_cast<double>(frame.cells.first[side]) - 0.5 + cells / 2;
    }
    const auto& [columns, rows] = frame.pixels;
    return {{"rn_picture_width", settings.width},
            {"rn_picture_begin", std::array{columns.first, rows.first}},
            {"rn_picture_end", std::array{columns.end(), rows.end()}},
            {"rn_picture_corner", corner},
            {"rn_picture_right", strides[0]},
            {"rn_picture_down", strides[1]},
            {"rn_margin_color", margin_color},
            {"rn_not_finite_color", not_finite_color}};
}

}  // namespace

bool calls_colormap(const Sketch& sketch) {
    return sketch.view.color && free_names_of(*sketch.view.color).contains("colormap");
}

Picture draw_color_function(Device& device, const Sketch& scope, int64_t step,
                            const FieldCells& cells_of, const ViewSettings& settings) {
    Engine& engine = device.engine();
    const ColorFunctionSpec& function = scope.view.color.value();
    const FieldSpec& viewed = require_named(scope.fields, scope.view.field, "field");
    const NameSet names = free_names_of(function);
    ParamValues params;
    PlanInputs inputs{scope, engine.capabilities()};
    for (const ParamSpec& param : scope.params) {
        params[param.name] = param.default_number();
        // Binding refuses a value that no float holds, and a picture must show even such a metric.
        inputs.params[param.name] = param.constant ? param.default_number() : 0;
    }
    const std::map<std::string, Array> values = scope_values(device, inputs, cells_of);
    // A texture holds more than a storage block, and takes none of those.
    inputs.packed =
        std::ssize(values) > engine.limits().storage_blocks - own_storage_blocks ||
        std::ranges::any_of(values, [&](const auto& entry) {
            return entry.second.packed() || entry.second.bytes() > engine.window_bytes();
        });
    const CodePassSpec stencil{
        .code = color_stencil(scope, viewed, names), .radius = any_radius, .over = viewed.shape};
    BoundPass pass = bind_pass(inputs, {"color", function.origin, {}, stencil}, 0);
    const Kernel kernel = compile_color_function(engine, scope, pass);

    const Canvas canvas(device, settings);
    Picture picture{canvas.pixels(), settings.range.value_or(ValueRange{0, 1})};
    Arguments shared = stencil_arguments(device, pass, params, values, function.first_step + step);
    const auto add = [&](const Arguments& more, const std::string& prefix) {
        for (const auto& [name, value] : more) shared.push_back({prefix + name, value});
    };
    if (names.contains("colormap")) {
        const GridArray field(values.at(viewed.name), as_real_parts(viewed.type).components);
        const CellSource cells(device, field.values, field.components, 0, pass.grid.cells(),
                               settings.component);
        picture.range = range_of(device, cells, settings);
    }
    DeviceErrors errors(engine.context());
    add(watch_faults(errors, {kernel, pass.name, pass.origin, pass.grid.rank, pass.radius}), "");
    add(pixel_arguments(pass.grid, settings), "");
    add(level_arguments(picture.range, settings.log_scale && names.contains("colormap")), "rn_");
    add(colormap_arguments(device, settings.colormap), "rn_");

    const CodeSize& size = pass.code.size;
    const Cost row = Cost{size.weight * (size.has_open_loops ? open_loop_passes : 1)}.emulating(
                         pass.emulates_doubles) *
                     settings.width;
    for (const IndexRange& band : canvas.bands()) {
        launch_in_ranges(engine, band, row, [&](const IndexRange& rows) {
            const int64_t count = rows.count * settings.width;
            Arguments arguments = shared;
            arguments.insert(
                arguments.end(),
                {{"rn_pixels", writes(picture.pixels).window(rows.first * settings.width, count)},
                 {"rn_pixel_count", count},
                 {"rn_picture_row", rows.first},
                 // The kernel starts a thread for each cell of so many rows.
                 {"rn_rows", ceil_div(count, pass.grid.row_cells())}});
            kernel.dispatch_linear(ceil_div(count, render_group_size), arguments);
        });
    }
    if (pass.may_lose_loops) errors.check();
    return picture;
}

}  // namespace runnel
