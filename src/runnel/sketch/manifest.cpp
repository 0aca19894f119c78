#include "runnel/sketch/manifest.hpp"

#include <algorithm>
#include <filesystem>

#include "runnel/sketch/colormaps.hpp"
#include "runnel/sketch/dependencies.hpp"
#include "runnel/sketch/named.hpp"
#include "runnel/sketch/op_entry.hpp"
#include "runnel/sketch/param_entry.hpp"
#include "runnel/sketch/params.hpp"
#include "runnel/sketch/reserved_names.hpp"
#include "runnel/sketch/search_entry.hpp"
#include "runnel/sketch/setting.hpp"

namespace runnel {
namespace {

using Type = Setting::Type;
using Names = std::vector<std::string>;

constexpr int newest_format = 1;

// Each in the order of its enum.
const Names edge_kinds{"clamp", "wrap", "mirror"};
const Names pass_kinds{"stencil", "map",      "pairs", "group",
                       "compute", "fragment", "op",    "neighbors"};
const Names code_keys{"name", "radius", "writes", "scatters", "over", "repeat"};
const Names search_keys{"position", "cutoff", "box", "periodic"};
const Names metric_kinds{"sum", "mean", "min", "max", "value"};

Names joined(Names first, const Names& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

class ManifestReader {
public:
    ManifestReader(const std::string& path, const FileReader& read)
        : root_(parse_toml(read(path).value_or(""), path)),
          folder_(std::filesystem::path(path).parent_path()),
          read_(read) {}

    Sketch read() {
        check_format();
        root_.allow_only({"format", "title", "description", "params", "require", "fields", "init",
                          "step", "measure", "metrics", "view", "brush"});
        sketch_.title = root_.text_or_empty("title");
        sketch_.description = root_.text_or_empty("description");
        if (const auto* params = root_.find("params")) {
            params_ = names_of(params->table());
            for (const Setting& entry : params->table()) {
                sketch_.params.push_back(read_param(entry, params_));
            }
        }
        for (const Setting& entry : root_.at("fields").table()) {
            sketch_.fields.push_back(read_field(entry));
        }
        if (sketch_.fields.empty()) root_.at("fields").reject("a sketch needs a field");
        sketch_.init = read_passes(root_.find("init"));
        sketch_.step = read_passes(root_.find("step"));
        sketch_.measure = read_passes(root_.find("measure"));
        if (const auto* metrics = root_.find("metrics")) {
            const Names known = joined(names_of(metrics->table()), params_);
            for (const Setting& entry : metrics->table()) {
                sketch_.metrics.push_back(read_metric(entry, known));
            }
        }
        if (const auto* requirements = root_.find("require")) {
            for (const Setting& entry : requirements->list()) read_requirement(entry);
        }
        const auto drawable = std::ranges::find_if(
            sketch_.fields, [](const auto& field) { return !field.type.is_array; });
        sketch_.view.field =
            (drawable != sketch_.fields.end() ? *drawable : sketch_.fields[0]).name;
        if (const auto* view = root_.find("view")) read_view(*view);
        read_brush(root_.find("brush"));
        note_hidden_builtins(sketch_);
        return std::move(sketch_);
    }

private:
    void check_format() const {
        const Setting* format = root_.find("format");
        if (format == nullptr) root_.reject("a sketch starts with the line: format = 1");
        if (format->number() != newest_format) {
            format->reject(format_text("this Runnel reads sketch format {}, not {}", newest_format,
                                       format->number()));
        }
    }

    void read_requirement(const Setting& entry) {
        entry.allow_only({"condition", "message"});
        const Formula condition =
            entry.at("condition").formula(joined(params_, names_of(sketch_.metrics)));
        const bool names_metrics = std::ranges::any_of(condition.names(), [&](const auto& name) {
            return find_named(sketch_.params, name) == nullptr;
        });
        sketch_.requirements.push_back({condition, entry.at("message").text(), names_metrics});
    }

    FieldSpec read_field(const Setting& entry) const {
        check_name(entry.name, entry.origin, "field");
        if (find_named(sketch_.params, entry.name) != nullptr) {
            entry.reject(format_text("'{}' is already a param", entry.name));
        }
        entry.allow_only({"type", "shape", "boundary", "columns", "doc"});
        const Setting& type_name = entry.at("type");
        const std::optional<CellType> type = cell_type_named(type_name.text());
        if (!type && type_name.text().ends_with(']')) {
            type_name.reject(format_text("an array is float[2] to float[{}]", most_array_items));
        }
        if (!type) {
            type_name.reject(unknown("type", type_name.text(),
                                     {"float", "int", "uint", "double", "vec2", "vec3", "vec4"}));
        }
        FieldSpec field{entry.name, entry.origin, *type};
        field.doc = entry.text_or_empty("doc");
        field.shape = read_shape(entry.at("shape"));
        if (const auto* columns = entry.find("columns")) field.columns = columns->texts();
        if (const auto* boundary = entry.find("boundary")) read_boundary(*boundary, field);
        return field;
    }

    std::vector<Formula> read_shape(const Setting& list) const {
        std::vector<Formula> shape;
        for (const Setting& axis : list.list()) shape.push_back(axis.formula(params_));
        if (shape.empty() || shape.size() > 3) list.reject("a shape has 1 to 3 axes");
        return shape;
    }

    void read_boundary(const Setting& boundary, FieldSpec& field) const {
        Names axes{"x", "y", "z"};
        axes.resize(field.shape.size());
        const bool by_axis = boundary.type == Type::table;
        if (by_axis) boundary.allow_only(axes);
        for (size_t axis = 0; axis < axes.size(); ++axis) {
            const Setting* sides = by_axis ? boundary.find(axes[axis]) : &boundary;
            if (sides == nullptr) continue;
            auto& [low, high] = field.edges.at(axis);
            if (sides->type != Type::list) {
                low = high = read_edge(*sides);
                continue;
            }
            if (!by_axis || sides->children.size() != 2) {
                sides->reject("give the two sides of an axis as boundary = { x = [low, high] }");
            }
            low = read_edge(sides->children[0]);
            high = read_edge(sides->children[1]);
            if ((low.kind == Edge::Kind::wrap) != (high.kind == Edge::Kind::wrap)) {
                sides->reject("an axis wraps on both sides or on neither");
            }
        }
    }

    Edge read_edge(const Setting& side) const {
        const auto kind = std::ranges::find(edge_kinds, side.text_value);
        if (kind != edge_kinds.end()) {
            return {.kind = static_cast<Edge::Kind>(kind - edge_kinds.begin()), .stated = true};
        }
        if (side.type == Type::text && name_problem(side.text_value).empty()) {
            side.choice(joined(edge_kinds, params_));
        }
        return {Edge::Kind::constant, side.formula(params_), true};
    }

    std::vector<PassSpec> read_passes(const Setting* list) const {
        std::vector<PassSpec> passes;
        if (list == nullptr) return passes;
        for (const Setting& entry : list->list()) passes.push_back(read_pass(entry));
        return passes;
    }

    PassSpec read_pass(const Setting& entry) const {
        const Names usual_keys = joined(pass_kinds, code_keys);
        entry.allow_only(joined(joined(usual_keys, search_keys), {"inputs", "options"}));
        const auto [body, kind] = entry.exactly_one_of(pass_kinds);
        PassSpec pass{static_cast<PassKind>(kind), entry.text_or_empty("name"), entry.origin};
        if (const auto* repeat = entry.find("repeat")) pass.repeat = repeat->formula(params_);
        if (pass.kind == PassKind::group) {
            entry.allow_only({"group", "repeat"});
            pass.members = read_passes(body);
            return pass;
        }
        if (pass.kind == PassKind::op) {
            entry.allow_only({"op", "name", "inputs", "options", "writes", "repeat"});
            pass.writes = read_writes(entry.at("writes"));
            read_op_entry(entry, sketch_, pass);
            return pass;
        }
        const bool searches = pass.kind == PassKind::neighbors;
        entry.allow_only(searches ? joined(usual_keys, search_keys) : usual_keys);
        if (searches) pass.search = read_search(entry, sketch_);
        if (pass.kind == PassKind::stencil) {
            pass.radius = entry.at("radius").formula(params_);
        } else if (const auto* radius = entry.find("radius")) {
            if (!is_raw(pass.kind)) radius->reject("only a stencil or raw pass has a radius");
            pass.radius = radius->formula(params_);
        }
        read_results(entry, pass);
        read_code(*body, pass);
        return pass;
    }

    void read_results(const Setting& entry, PassSpec& pass) const {
        const Setting* scatters = entry.find("scatters");
        const Setting* over = entry.find("over");
        if (scatters == nullptr || entry.find("writes") != nullptr) {
            pass.writes = read_writes(entry.at("writes"));
            if (over != nullptr) over->reject("a pass that writes fields runs over their grid");
        } else if (over == nullptr) {
            entry.reject("a pass that only scatters names its grid: over = \"FIELD\", or a shape");
        } else {
            pass.over = over->type == Type::text ? field_named_by(*over).shape : read_shape(*over);
        }
        if (scatters == nullptr) return;
        if (sums_pairs(pass.kind)) {
            scatters->reject(format_text("a {} pass cannot scatter",
                                         pass_kinds[static_cast<size_t>(pass.kind)]));
        }
        pass.scatters = read_writes(*scatters);
        for (const Setting& name : scatters->list()) {
            if (field_named_by(name).type.is_array)
                name.reject("an array cannot be scattered into");
        }
        for (const std::string& name : pass.writes) {
            if (std::ranges::count(pass.scatters, name) == 0) continue;
            scatters->reject(format_text("a pass writes '{}' or scatters into it, not both", name));
        }
    }

    const FieldSpec& field_named_by(const Setting& name) const {
        const FieldSpec* field = find_named(sketch_.fields, name.text());
        if (field == nullptr) name.reject(unknown("field", name.text(), names_of(sketch_.fields)));
        return *field;
    }

    Names read_writes(const Setting& writes) const {
        Names names;
        for (const Setting& field : writes.list()) {
            const std::string& name = field_named_by(field).name;
            if (std::ranges::count(names, name) == 0) names.push_back(name);
        }
        if (names.empty()) writes.reject("a pass writes at least one field");
        return names;
    }

    void read_code(const Setting& file_name, PassSpec& pass) const {
        const std::filesystem::path file = (folder_ / file_name.text()).lexically_normal();
        const std::optional<std::string> text = read_(file);
        if (!text) file_name.reject(format_text("cannot find {}", file.string()));
        pass.code = expand_includes(*text, {file, 1}, read_);
        if (pass.name.empty()) pass.name = file.stem();
    }

    /// Without a table, the brush sets the viewed field where that would show.
    void read_brush(const Setting* table) {
        const NameSet measured = fields_written_by(sketch_.measure);
        const auto is_array = [&](const std::string& name) {
            return find_named(sketch_.fields, name)->type.is_array;
        };
        const std::string& viewed = sketch_.view.field;
        if (table == nullptr &&
            (sketch_.view.particles || measured.contains(viewed) || is_array(viewed))) {
            return;
        }
        const Setting no_keys{.origin = root_.origin};
        const Setting& entry = table != nullptr ? *table : no_keys;
        entry.allow_only({"map", "writes", "radius", "value"});
        BrushSpec brush{{PassKind::map, "brush", entry.origin}};
        const Setting* writes = entry.find("writes");
        brush.pass.writes = writes != nullptr ? read_writes(*writes) : Names{viewed};
        for (const std::string& name : brush.pass.writes) {
            if (measured.contains(name)) {
                entry.reject(format_text(
                    "a [[measure]] pass would overwrite what is painted into '{}'", name));
            }
        }
        if (const auto* code = entry.find("map")) {
            read_code(*code, brush.pass);
        } else if (std::ranges::any_of(brush.pass.writes, is_array)) {
            entry.reject("a brush that paints an array needs a map");
        }
        if (const auto* value = entry.find("value")) brush.value = value->number();
        if (const auto* radius = entry.find("radius")) {
            brush.radius = radius->number();
            if (!(*brush.radius > 0)) radius->reject("a brush's radius is above 0");
        }
        sketch_.brush = std::move(brush);
    }

    MetricSpec read_metric(const Setting& entry, const Names& known) const {
        check_name(entry.name, entry.origin, "metric");
        entry.allow_only(joined(metric_kinds, {"radius"}));
        const auto [body, kind] = entry.exactly_one_of(metric_kinds);
        MetricSpec metric{entry.name, body->origin};
        if (body->name == "value") {
            metric.derived = body->formula(known);
        } else {
            metric.reduction = static_cast<Reduction>(kind);
            metric.expression = body->text();
        }
        if (const auto* radius = entry.find("radius")) metric.radius = radius->formula(params_);
        return metric;
    }

    void read_view_subject(const Setting& subject) {
        ViewSpec& view = sketch_.view;
        const FieldSpec& field = field_named_by(subject);
        if (field.type.is_array) {
            subject.reject("an array cannot be drawn; let a [[measure]] pass sum it up in a field");
        }
        view.field = field.name;
        view.particles = subject.name == "particles";
        if (view.particles && (field.shape.size() != 1 || field.type.components < 2)) {
            subject.reject("particles are a field of vec2, vec3 or vec4 with one axis");
        }
    }

    std::array<Formula, 2> read_range(const Setting& range) const {
        if (range.list().size() != 2) range.reject("a range is [low, high]");
        return {range.list()[0].formula(params_), range.list()[1].formula(params_)};
    }

    BallSpec read_balls(const Setting& entry) const {
        if (!sketch_.view.particles) entry.reject("balls go with particles");
        entry.allow_only({"radius", "color", "range"});
        const FieldSpec& color = field_named_by(entry.at("color"));
        if (color.shape.size() != 1 || color.type.is_array) {
            entry.at("color").reject(
                "balls are coloured by a number or a vector for each particle");
        }
        return {entry.at("radius").formula(params_), color.name, read_range(entry.at("range"))};
    }

    void read_view(const Setting& entry) {
        entry.allow_only(
            {"field", "particles", "volume", "colormap", "range", "steps_per_frame", "balls"});
        ViewSpec& view = sketch_.view;
        if (entry.find("field") != nullptr || entry.find("particles") != nullptr) {
            read_view_subject(*entry.exactly_one_of({"field", "particles"}).first);
        }
        if (const auto* volume = entry.find("volume")) {
            view.volume = volume->flag();
            if (view.volume && find_named(sketch_.fields, view.field)->shape.size() != 3) {
                volume->reject("a volume is a field of three axes");
            }
        }
        if (const auto* pace = entry.find("steps_per_frame")) {
            view.steps_per_frame = static_cast<int>(
                std::max<int64_t>(1, evaluate_count(pace->number(), {}, most_steps_per_frame,
                                                    pace->origin, pace->name)));
        }
        if (const auto* colormap = entry.find("colormap")) {
            colormap->choice(joined(colormap_names(), {std::string(rgb_colours)}));
            view.colormap = colormap->text();
            const int components = find_named(sketch_.fields, view.field)->type.components;
            if (view.colormap == rgb_colours && (view.particles || view.volume || components < 3)) {
                colormap->reject(
                    "rgb draws a vec3 or vec4 field, and not as particles or a volume");
            }
        }
        if (const auto* range = entry.find("range")) view.range = read_range(*range);
        if (const auto* balls = entry.find("balls")) view.balls = read_balls(*balls);
    }

    Setting root_;
    std::filesystem::path folder_;
    const FileReader& read_;
    Names params_;
    Sketch sketch_;
};

}  // namespace

Sketch read_manifest(const std::string& path, const FileReader& read) {
    return ManifestReader(path, read).read();
}

}  // namespace runnel
