#include "runnel/sketch/load/read_pass.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/load/read_op.hpp"
#include "runnel/sketch/load/read_particles.hpp"
#include "runnel/sketch/load/read_search.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/generated.hpp"

namespace runnel {
namespace {

using Names = std::vector<std::string>;

/// The key that gives a pass its kind; an entry has exactly one.
const Names pass_kinds{"stencil", "map",      "pairs", "group",
                       "compute", "fragment", "op",    "neighbors"};
const std::map<std::string, PassKind> code_kinds{
    {"stencil", PassKind::stencil},   {"map", PassKind::map},
    {"pairs", PassKind::pairs},       {"compute", PassKind::compute},
    {"fragment", PassKind::fragment}, {"neighbors", PassKind::neighbors}};
const Names code_keys{"name", "radius", "writes", "scatters", "over", "bind"};
/// The keys that say when and how often a pass or group runs.
const Names control_keys{"repeat", "every", "until"};
constexpr double default_until_limit = 1000;
const Names search_keys{"position", "cutoff", "box", "periodic"};

}  // namespace

PassReader::PassReader(const Sketch& sketch, std::filesystem::path folder, const FileReader& read)
    : sketch_(sketch),
      params_(visible_param_names(sketch)),
      folder_(std::move(folder)),
      read_(read) {}

std::vector<PassSpec> PassReader::read_passes(const TomlValue* list) const {
    std::vector<PassSpec> passes;
    if (list == nullptr) return passes;
    for (const TomlValue& entry : list->list()) passes.push_back(read_pass(entry, {}));
    return passes;
}

GroupSpec PassReader::read_group(const TomlValue& entry, const Bindings& inherited) const {
    const TomlValue* bind = entry.find("bind");
    const std::vector<TomlValue> tables = bind == nullptr ? std::vector<TomlValue>(1)
                                          : bind->type == TomlValue::Type::list
                                              ? bind->list()
                                              : std::vector{*bind};
    GroupSpec group;
    for (const TomlValue& table : tables) {
        Bindings bindings = table.table();
        bindings.insert(bindings.end(), inherited.begin(), inherited.end());
        for (const TomlValue& member : entry.at("group").list())
            group.members.push_back(read_pass(member, bindings));
    }
    return group;
}

PassSpec PassReader::read_pass(const TomlValue& written, const Bindings& inherited) const {
    const TomlValue entry = with_bound_fields(written, inherited);
    const Names default_keys = concatenated(concatenated(pass_kinds, code_keys),
                                            concatenated(control_keys, particle_keys()));
    entry.allow_only(concatenated(concatenated(default_keys, search_keys), {"inputs", "options"}));
    const std::string& key = pass_kinds[entry.exactly_one_of(pass_kinds).second];
    PassSpec pass{entry.text_or_empty("name"), entry.origin};

    if (key == "group") {
        entry.allow_only(concatenated({"group", "bind"}, control_keys));
        pass.body = read_group(entry, inherited);
    } else if (key == "op") {
        entry.allow_only(concatenated({"op", "name", "inputs", "options", "writes"}, control_keys));
        pass.writes = read_writes(entry.at("writes"));
        read_op_entry(entry, sketch_, folder_, read_, pass);
    } else if (key == "neighbors") {
        entry.allow_only(concatenated(default_keys, search_keys));
        read_code_pass(entry, key, inherited, pass,
                       pass.body.emplace<NeighborsPassSpec>(read_search(entry, sketch_)));
    } else {
        entry.allow_only(default_keys);
        read_code_pass(entry, key, inherited, pass, std::get<CodePassSpec>(pass.body));
    }
    return with_control(entry, std::move(pass));
}

PassSpec PassReader::with_control(const TomlValue& entry, PassSpec pass) const {
    if (const auto* until = entry.find("until")) {
        if (pass.as<GroupSpec>() == nullptr) pass = {"", entry.origin, {}, GroupSpec{{pass}}};
        pass.repeat = default_until_limit;
        pass.until = until->formula(concatenated(params_, names_of(sketch_.metrics)));
        if (!pass.until->is_condition())
            until->reject("'until' is a comparison, such as \"residual < 1e-6\"");
    }
    if (const auto* repeat = entry.find("repeat")) pass.repeat = repeat->formula(params_);
    if (const auto* every = entry.find("every")) pass.every = every->formula(params_);
    return pass;
}

void PassReader::read_code_pass(const TomlValue& entry, const std::string& key,
                                const Bindings& inherited, PassSpec& pass,
                                CodePassSpec& body) const {
    body.kind = code_kinds.at(key);
    if (body.kind == PassKind::stencil) {
        body.radius = entry.at("radius").formula(params_);
    } else if (const auto* radius = entry.find("radius")) {
        if (!is_raw(body.kind)) radius->reject("only a stencil or raw pass has a radius");
        body.radius = radius->formula(params_);
    }
    read_results(entry, key, pass, body);
    if (pass.name.empty() && entry.at(key).type == TomlValue::Type::table) {
        const Names results = concatenated(pass.writes, body.scatters);
        pass.name = !results.empty()                  ? results.front()
                    : entry.find("spawns") != nullptr ? "births"
                                                      : "deaths";
    }
    body.code = read_code(entry.at(key), pass.name);
    bind_names(entry.find("bind"), inherited, sketch_, body.code);
    read_particle_keys(entry, sketch_, pass);
}

void PassReader::read_results(const TomlValue& entry, const std::string& key, PassSpec& pass,
                              CodePassSpec& body) const {
    const TomlValue* scatters = entry.find("scatters");
    const TomlValue* over = entry.find("over");
    const bool has_other_results =
        scatters != nullptr || entry.find("spawns") != nullptr || entry.find("kills") != nullptr;
    if (!has_other_results || entry.find("writes") != nullptr) {
        pass.writes = read_writes(entry.at("writes"));
        if (over != nullptr) over->reject("a pass that writes fields runs over their grid");
    } else if (over == nullptr) {
        entry.reject("a pass with no writes names its grid: over = \"FIELD\", or a shape");
    } else {
        body.over = over->type == TomlValue::Type::text ? field_named_by(*over, sketch_).shape
                                                        : read_shape(*over, sketch_);
    }
    if (scatters == nullptr) return;
    if (sums_pairs(body.kind)) scatters->reject(format_text("a {} pass cannot scatter", key));
    body.scatters = read_writes(*scatters);
    for (const TomlValue& name : scatters->list()) {
        const FieldSpec& field = field_named_by(name, sketch_);
        if (field.type.is_array) name.reject("an array cannot be scattered into");
        if (field.half_when) name.reject("a field with half storage cannot be scattered into");
    }
    for (const std::string& name : pass.writes) {
        if (std::ranges::count(body.scatters, name) == 0) continue;
        scatters->reject(format_text("a pass writes '{}' or scatters into it, not both", name));
    }
}

Names PassReader::read_writes(const TomlValue& writes) const {
    Names names;
    for (const TomlValue& field : writes.list()) {
        const std::string& name = field_named_by(field, sketch_).name;
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (names.empty()) writes.reject("a pass writes at least one field");
    return names;
}

SourceText PassReader::read_code(const TomlValue& file_name, std::string& pass_name) const {
    if (file_name.type == TomlValue::Type::table) {
        file_name.allow_only({"code"});
        const TomlValue& code = file_name.at("code");
        return expand_includes(code.text(), code.origin_of_text(), read_);
    }
    if (file_name.text().find_first_of("{;") != std::string::npos &&
        file_name.text().find('(') != std::string::npos) {
        file_name.reject(
            format_text("that is no file's name; write code in place as {} = {{ code = \"...\" }}",
                        file_name.name));
    }
    const std::filesystem::path file = (folder_ / file_name.text()).lexically_normal();
    const std::optional<std::string> text = read_(file);
    if (!text) file_name.reject(format_text("cannot find {}", file.string()));
    if (pass_name.empty()) pass_name = file.stem();
    return expand_includes(*text, {file, 1}, read_);
}

std::optional<ColorFunctionSpec> PassReader::read_color_function(const TomlValue* view) const {
    const TomlValue* entry = view != nullptr ? view->find("color") : nullptr;
    if (entry == nullptr) return std::nullopt;
    std::string name;
    return ColorFunctionSpec{read_code(*entry, name), entry->origin};
}

std::optional<BrushSpec> PassReader::read_brush(const TomlValue& root) const {
    const TomlValue* table = root.find("brush");
    const NameSet measured = fields_written_by(sketch_.measure);
    const auto is_array = [&](const std::string& name) {
        return find_named(sketch_.fields, name)->type.is_array;
    };
    const std::string& viewed = sketch_.view.field;
    if (table == nullptr && (sketch_.view.particles || measured.contains(viewed) ||
                             is_array(viewed) || sketch_.controls.takes(left_button_code))) {
        return std::nullopt;
    }
    const TomlValue no_keys{.origin = root.origin};
    const TomlValue& entry = table != nullptr ? *table : no_keys;
    entry.allow_only({"map", "writes", "radius", "value"});
    BrushSpec brush{{"brush", entry.origin, {}, CodePassSpec{PassKind::map}}};
    const TomlValue* writes = entry.find("writes");
    brush.pass.writes = writes != nullptr ? read_writes(*writes) : Names{viewed};
    for (const std::string& name : brush.pass.writes) {
        if (measured.contains(name)) {
            entry.reject(
                format_text("a [[measure]] pass would overwrite what is painted into '{}'", name));
        }
    }
    if (const auto* code = entry.find("map")) {
        std::get<CodePassSpec>(brush.pass.body).code = read_code(*code, brush.pass.name);
    } else if (std::ranges::any_of(brush.pass.writes, is_array)) {
        entry.reject("a brush that paints an array needs a map");
    }
    if (const auto* value = entry.find("value")) brush.value = value->number();
    if (const auto* radius = entry.find("radius")) {
        brush.radius = radius->number();
        if (!(*brush.radius > 0)) radius->reject("a brush's radius is above 0");
    }
    return brush;
}

}  // namespace runnel
