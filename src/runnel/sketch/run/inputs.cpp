#include "runnel/sketch/run/inputs.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/life_rule.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/split_input.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/grid.hpp"
#include "runnel/sketch/run/population_inputs.hpp"
#include "runnel/sketch/state/field.hpp"
#include "runnel/sketch/state/halves.hpp"

namespace runnel {
namespace {

/// The field's shape in words, such as "height x width x 3".
std::string describe_wanted(const FieldSpec& field) {
    std::vector<std::string> axes;
    for (const Formula& axis : field.shape) axes.push_back(axis.text());
    if (field.type.components > 1) axes.push_back(std::to_string(field.type.components));
    return format_text("{}", fmt::join(axes, " x "));
}

/// Grey becomes equal red, green and blue; alpha is dropped, or added as 1.
HostArray with_channels(const HostArray& picture, int64_t channels) {
    const Shape& shape = picture.shape();
    const int64_t present = shape.size() == 2 ? 1 : shape[2];
    HostArray result(picture.dtype(), {shape[0], shape[1], channels});
    const HostArray alpha = convert(HostArray({}, std::vector{1.0}), picture.dtype());
    const int64_t bytes = size_of(picture.dtype());
    for (int64_t at = 0; at < result.size(); ++at) {
        const int64_t channel = at % channels;
        const bool new_alpha = channel == 3 && present < 4;
        const int64_t from = at / channels * present + std::min(channel, present - 1);
        std::ranges::copy(new_alpha ? alpha.bytes() : picture.bytes().subspan(from * bytes, bytes),
                          result.bytes().begin() + at * bytes);
    }
    return result;
}

bool has_axes_of(const FieldSpec& field, const Shape& shape) {
    const int components = field.type.components;
    if (components == 1) return shape.size() == field.shape.size();
    return shape.size() == field.shape.size() + 1 && shape.back() == components;
}

[[noreturn]] void refuse_axes(const FieldSpec& field, const Shape& shape) {
    throw_input_error("the input for '{}' has the shape {}, but that {} field needs {}", field.name,
                      describe(shape), field.type.glsl, describe_wanted(field));
}

/// Atoms in a plane are saved with a z of 0. Any others are returned as they are.
HostArray without_flat_z(HostArray atoms) {
    const int64_t count = atoms.shape()[0];
    const int64_t bytes = size_of(atoms.dtype());
    HostArray flat(atoms.dtype(), {count, 2});
    for (int64_t atom = 0; atom < count; ++atom) {
        if (atoms.number_at(3 * atom + 2) != Number()) return atoms;
        std::copy_n(&atoms.bytes()[3 * atom * bytes], 2 * bytes, &flat.bytes()[2 * atom * bytes]);
    }
    return flat;
}

HostArray in_field_layout(const FieldSpec& field, LoadedArray input) {
    const int components = field.type.components;
    HostArray array = in_field_type(field, std::move(input.array));
    const Shape shape = array.shape();
    if (input.content == Content::picture && components >= 3 &&
        (shape.size() == 2 || shape.back() != components)) {
        array = with_channels(array, components);
    }
    if (input.content == Content::atoms && components == 2 && shape.size() == 2 && shape[1] == 3)
        array = without_flat_z(std::move(array));
    const bool is_list = field.shape.size() == 1 && components == 1;
    const bool has_rows = input.content == Content::table || input.content == Content::atoms;
    if (has_rows && is_list && std::ranges::count(shape, 1) > 0) {
        array.reshape({array.size()});
    }
    if (!has_axes_of(field, array.shape())) refuse_axes(field, shape);
    return array;
}

/// The grid that a pattern's rule names. If a setting replaces the rule, no topology is refused.
std::optional<std::array<int64_t, 2>> torus_of(const FieldSpec& field, const std::string& rule,
                                               bool is_replaced) {
    try {
        return life_rule_torus(rule);
    } catch (const InputError& error) {
        if (is_replaced) return std::nullopt;
        throw_input_error("the input for '{}': {}", field.name, error.what());
    }
}

/// The params chosen so far, each with the setting or file that chose it.
class Choices {
public:
    Choices(const Sketch& sketch, const std::map<std::string, std::string>& settings)
        : sketch_(sketch), settings_(settings) {
        for (const auto& [name, text] : settings) choose(name, text, "--set");
    }

    void take_from_shape(const FieldSpec& field, const Shape& shape) {
        // These rows are the live particles, and not the capacity.
        if (population_of(sketch_, field.name) != nullptr) return;
        for (size_t axis = 0; axis < field.shape.size(); ++axis) {
            const std::optional<std::string> name = field.shape[axis].lone_name();
            if (!name || find_named(sketch_.params, *name)->derived) continue;
            choose(*name, std::to_string(shape[axis]),
                   format_text("the input for '{}' ({})", field.name, describe(shape)));
        }
    }

    void take_from_file(const FieldSpec& field, const std::map<std::string, std::string>& params) {
        for (const auto& [name, text] : params) {
            if (find_named(sketch_.params, name) == nullptr || settings_.contains(name)) continue;
            choose(name, text, format_text("the input for '{}'", field.name));
        }
    }

    /// Sizes the grid as a pattern's rule says, unless a setting does, and removes the size from
    /// the rule.
    void take_torus(const FieldSpec& field, std::string& rule) {
        const bool is_replaced = settings_.contains("rule");
        const auto torus = torus_of(field, rule, is_replaced);
        if (!torus) return;
        const size_t colon = rule.find(':');
        for (size_t axis = 0; axis < 2; ++axis) {
            const Formula& length = field.shape[1 - axis];
            const std::string name = length.lone_name().value_or("");
            const std::string text = std::to_string(torus->at(axis));
            const bool is_free = !name.empty() && !find_named(sketch_.params, name)->derived;
            const bool wraps = field.edges.at(axis)[0].kind == Edge::Kind::wrap;
            if (!is_replaced && (!wraps || (!is_free && length.text() != text))) {
                throw_input_error(
                    "the rule '{}' asks for a torus, and '{}' {}; remove '{}' from the file to run "
                    "on the sketch's own grid",
                    rule, field.name, wraps ? "cannot take its size" : "does not wrap",
                    rule.substr(colon));
            }
            if (is_free && !settings_.contains(name))
                choose(name, text, format_text("the rule of the input for '{}'", field.name));
        }
        rule.erase(colon);
    }

    const ParamValues& values() const { return values_; }

private:
    void choose(const std::string& name, const std::string& text, const std::string& source) {
        const double value = parse_setting(sketch_, name, text);
        if (values_.try_emplace(name, value).first->second != value) {
            const ParamSpec& param = *find_named(sketch_.params, name);
            const std::string& earlier = sources_.at(name);
            throw_input_error("{} makes {} {}, but {} makes it {}", source, name, text,
                              earlier == source ? "another of its axes" : earlier,
                              format_option(param, values_.at(name)));
        }
        sources_.try_emplace(name, source);
    }

    const Sketch& sketch_;
    const std::map<std::string, std::string>& settings_;
    ParamValues values_;
    std::map<std::string, std::string> sources_;
};

/// `pbc` has a T or an F for each axis.
void refuse_open_axes(const Sketch& sketch, const std::string& field, const std::string& pbc) {
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        const auto* search = pass.as<NeighborsPassSpec>();
        for (size_t axis = 0; search != nullptr && axis < pbc.size(); ++axis) {
            if (pbc[axis] == 'T' || !search->periodic.at(axis)) continue;
            throw_input_error(
                "the pbc of the input for '{}' leaves {} open, and this sketch is periodic along "
                "it; --set box=LENGTH puts a periodic cube in its place",
                field, "xyz"[axis]);
        }
    });
}

/// A box is taken whole or not at all, since a wrong one gives wrong distances.
void fit_box(const Sketch& sketch, const std::map<std::string, std::string>& settings,
             const std::string& field, std::map<std::string, std::string>& carried,
             std::vector<std::string>& notes) {
    if (find_named(sketch.params, "box") == nullptr || settings.contains("box"))
        return carried.clear();
    if (const auto pbc = carried.extract("pbc")) refuse_open_axes(sketch, field, pbc.mapped());
    if (carried.empty()) {
        notes.push_back(format_text(
            "the input for '{}' has no box, so 'box' has its default; --set box=LENGTH gives one",
            field));
    }
    for (const auto& [name, text] : carried) {
        if (find_named(sketch.params, name) != nullptr) continue;
        throw_input_error(
            "the box of the input for '{}' is {}, and this sketch has no param '{}'; --set "
            "box=LENGTH puts a cube in its place",
            field, name == "box_angles" ? "slanted" : "not a cube", name);
    }
}

void require_room_for_pattern(const FieldSpec& field, const Shape& pattern, const Shape& grid) {
    if (pattern[0] <= grid[0] && pattern[1] <= grid[1]) return;
    throw_input_error(
        "the pattern for '{}' is {} and does not fit the grid of {}; --set a larger {}", field.name,
        describe(pattern), describe(grid), describe_wanted(field));
}

/// Copies the pattern's rows to the middle of the grid's, from row `top` on.
void paste_pattern(const HostArray& pattern, HostArray& grid, int64_t top) {
    const int64_t cell_bytes = size_of(pattern.dtype());
    const int64_t row_bytes = pattern.shape()[1] * cell_bytes;
    const int64_t width = grid.shape()[1];
    const int64_t left = (width - pattern.shape()[1]) / 2;
    for (int64_t row = 0; row < pattern.shape()[0]; ++row) {
        std::ranges::copy(pattern.bytes().subspan(row * row_bytes, row_bytes),
                          grid.bytes().begin() + ((top + row) * width + left) * cell_bytes);
    }
}

UnreadArray centered_unread(const UnreadArray& pattern, const Shape& grid) {
    return {pattern.dtype, grid, [=](IndexRange rows) {
                const int64_t top = (grid[0] - pattern.shape[0]) / 2;
                IndexRange part =
                    overlap_of({rows.first - top, rows.count}, all_rows_of(pattern.shape));
                if (part.count == 0) part.first = 0;
                HostArray result(pattern.dtype, with_rows(grid, rows.count));
                paste_pattern(pattern.read(part), result, top + part.first - rows.first);
                return result;
            }};
}

void check_shapes(const Sketch& sketch, const Start& start) {
    const ParamValues params = resolve_params(sketch, start.chosen);
    const auto check = [&](const std::string& name, const Shape& shape) {
        const FieldSpec& field = *find_named(sketch.fields, name);
        const Shape wanted = grid_of(field, params).shape(field.type.components);
        if (shape == wanted || population_of(sketch, name) != nullptr) return;
        throw_input_error("the input for '{}' is {}, but the field is {} ({})", name,
                          describe(shape), describe(wanted), describe_wanted(field));
    };
    for (const auto& [name, array] : start.values) check(name, array.shape());
    for (const auto& [name, array] : start.device_values) check(name, array.shape());
    for (const auto& [name, array] : start.unread) check(name, array.shape);
    for (const auto& [name, pattern] : start.patterns) {
        const FieldSpec& field = *find_named(sketch.fields, name);
        require_room_for_pattern(field, pattern.shape(), evaluate_shape(field, params));
    }
}

}  // namespace

HostArray in_field_type(const FieldSpec& field, HostArray array) {
    const bool is_complex_input = is_complex(array.dtype());
    try {
        return convert(std::move(array), field.type.dtype);
    } catch (const InputError& error) {
        throw_input_error("the input for '{}': {}{}", field.name, error.what(),
                          is_complex_input && !is_complex(field.type.dtype)
                              ? "; a field holds complex numbers if it has type = \"complex\""
                              : "");
    }
}

std::string atom_property_of(const FieldSpec& field) {
    const std::string name = lower_case(field.name);
    const std::string column = field.columns.empty() ? "" : lower_case(field.columns[0]);
    if (column == "x") return "pos";
    if (column == "vx" || name.find("veloc") != std::string::npos || listed("v vel velo", name))
        return "velo";
    if (column == "fx" || name.find("force") != std::string::npos) return "forces";
    if (name.starts_with("momen")) return "momenta";
    return name.starts_with("accel") || name == "acc" ? name : "pos";
}

LoadedArray load_field(const Sketch& sketch, const std::string& field, const std::string& source,
                       Communicator* ranks) {
    const FieldSpec& spec = require_settable_field(sketch, field);
    const LoadOptions options{.dtype = spec.type.dtype,
                              .preferred_columns = spec.columns,
                              .grey = spec.type.components == 1,
                              .atom_property = atom_property_of(spec),
                              .field_name = field,
                              .field_components = spec.type.components};
    if (ranks == nullptr) return load_array(source, options);
    LoadedArray loaded = open_split_input(source, options, *ranks, [&](LoadedArray& whole) {
        whole.array = in_field_layout(spec, {std::move(whole.array), whole.content});
    });
    const UnreadArray unread = loaded.unread.value();
    if (!has_axes_of(spec, unread.shape)) refuse_axes(spec, unread.shape);
    if (population_of(sketch, field) == nullptr) return loaded;
    // These rows are the live particles, which are not the field's rows.
    loaded.array = unread.read(all_rows_of(unread.shape));
    loaded.unread.reset();
    return loaded;
}

Start fit_inputs(const Sketch& sketch, const std::map<std::string, std::string>& settings,
                 std::map<std::string, LoadedArray>&& inputs,
                 std::map<std::string, Array> device_inputs) {
    Start start{.device_values = std::move(device_inputs)};
    Choices choices(sketch, settings);
    for (const auto& [name, array] : start.device_values) {
        const FieldSpec& field = require_settable_field(sketch, name);
        if (!has_axes_of(field, array.shape())) refuse_axes(field, array.shape());
        choices.take_from_shape(field, array.shape());
        // It takes the place of an input that the sketch brings along.
        inputs.erase(name);
    }
    std::vector<std::string> unread_patterns;
    for (auto& [name, input] : inputs) {
        const FieldSpec& field = require_settable_field(sketch, name);
        const bool is_pattern = input.content == Content::pattern;
        if (input.content == Content::atoms)
            fit_box(sketch, settings, name, input.params, start.notes);
        if (is_pattern && field.shape.size() == 2 && input.params.contains("rule"))
            choices.take_torus(field, input.params["rule"]);
        choices.take_from_file(field, input.params);
        start.has_16_bit_picture |= input.is_16_bit_picture;
        start.labels[name] = std::move(input.labels);
        const std::optional<UnreadArray> unread = input.unread;
        std::optional<HostArray> array;
        if (!unread) array = in_field_layout(field, std::move(input));
        if (is_pattern && field.shape.size() != 2) {
            throw_input_error("a pattern needs a field of two axes, and '{}' has one", name);
        }
        if (!is_pattern) choices.take_from_shape(field, array ? array->shape() : unread->shape);
        if (array) (is_pattern ? start.patterns : start.values).emplace(name, std::move(*array));
        if (unread) start.unread.emplace(name, *unread);
        if (unread && is_pattern) unread_patterns.push_back(name);
    }
    start.chosen = choices.values();
    count_given_particles(sketch, start);
    for (const std::string& name : unread_patterns) {
        const FieldSpec& field = *find_named(sketch.fields, name);
        const Shape grid = evaluate_shape(field, resolve_params(sketch, start.chosen));
        require_room_for_pattern(field, start.unread.at(name).shape, grid);
        start.unread[name] = centered_unread(start.unread.at(name), grid);
    }
    check_shapes(sketch, start);
    return start;
}

void read_own_rows(Field& field, const UnreadArray& values, Communicator* ranks) {
    store_own_rows(field, values.read({field.partition().own.first, field.grid().rows()}), ranks);
}

void store_own_rows(Field& field, const HostArray& own, Communicator* ranks) {
    if (field.is_half()) {
        // Halves must suit the whole field, of which a slab may have only the vanishing tails.
        float largest = 0;
        for (const float value : own.values<float>()) {
            if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
        }
        const std::vector<float> sizes = from_all_ranks(ranks, std::vector{largest});
        require_half_range(HostArray({std::ssize(sizes)}, sizes), field.name());
    }
    field.upload_slab(own);
}

HostArray centered(const HostArray& pattern, const Shape& grid) {
    HostArray result(pattern.dtype(), grid);
    paste_pattern(pattern, result, (grid[0] - pattern.shape()[0]) / 2);
    return result;
}

}  // namespace runnel
