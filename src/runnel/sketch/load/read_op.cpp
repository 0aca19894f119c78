#include "runnel/sketch/load/read_op.hpp"

#include <algorithm>

#include "runnel/core/embedded.hpp"
#include "runnel/core/named.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/load/manifest.hpp"
#include "runnel/sketch/load/op_sketches.hpp"
#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel {
namespace {

/// Marks a manifest as waiting for the op that it names, for as long as the object lives.
class WaitingManifest {
public:
    explicit WaitingManifest(const std::string& path) { chain().push_back(real_path_of(path)); }
    WaitingManifest(const WaitingManifest&) = delete;
    WaitingManifest& operator=(const WaitingManifest&) = delete;
    ~WaitingManifest() { chain().pop_back(); }

    /// Refuses an op that is waiting itself.
    static void refuse_cycle(const TomlValue& name, const std::filesystem::path& path) {
        auto link = std::ranges::find(chain(), real_path_of(path));
        if (link == chain().end()) return;
        std::vector<std::string> names;
        for (; link != chain().end(); ++link) names.push_back(short_name_of(*link));
        name.reject(format_text("an op cannot use itself: {} -> {}", fmt::join(names, " -> "),
                                names.front()));
    }

private:
    static std::vector<std::filesystem::path>& chain() {
        thread_local std::vector<std::filesystem::path> paths;
        return paths;
    }
};

/// The reader refuses a file that leads outside the outer sketch's folder, and watches the others.
void locate_op_data(DataFile& data, const FileReader& read) {
    const std::string file = file_of_source(data.source).lexically_normal();
    std::optional<std::string> bytes;
    try {
        bytes = read(file);
    } catch (const InputError& error) {
        throw_input_error(data.origin, error.what());
    }
    if (!bytes) throw_input_error(data.origin, "cannot find {}", file);
    data.stamp = std::to_string(stable_hash(*bytes, 0));
    data.bytes = std::make_shared<const std::string>(std::move(*bytes));
}

/// Reads the op in a folder through the outer sketch's reader, so that its files count as that
/// sketch's own.
std::shared_ptr<const Sketch> read_op_folder(const TomlValue& name,
                                             const std::filesystem::path& folder,
                                             const FileReader& read) {
    const std::string& text = name.text();
    const std::filesystem::path path =
        (text.ends_with(".toml") ? folder / text : folder / text / manifest_name)
            .lexically_normal();
    const WaitingManifest waiting(name.origin.file);
    WaitingManifest::refuse_cycle(name, path);
    std::optional<std::string> manifest;
    try {
        manifest = read(path);
    } catch (const InputError&) {
        name.reject(format_text(
            "the op '{}' lies outside the sketch's folder, or cannot be read; put a copy inside",
            text));
    }
    if (!manifest && text.find_first_of("/.") != std::string::npos)
        name.reject(format_text("cannot find {}", path.string()));
    if (!manifest) name.choice(concatenated(names_of(registered_ops()), builtin_op_sketch_names()));
    const auto sketch = std::make_shared<Sketch>(read_manifest(path, read));
    if (!sketch->op) name.reject(format_text("{} has no [op] table", path.string()));
    for (auto& [field, data] : sketch->data_files) locate_op_data(data, read);
    return sketch;
}

}  // namespace

void read_op_entry(const TomlValue& entry, const Sketch& sketch,
                   const std::filesystem::path& folder, const FileReader& read, PassSpec& pass) {
    const TomlValue& op_name = entry.at("op");
    OpPassSpec& body = pass.body.emplace<OpPassSpec>(OpPassSpec{op_name.text()});
    const Op* registered = find_named(registered_ops(), body.op);
    if (registered == nullptr) body.sketch = builtin_op_sketch(body.op);
    if (registered == nullptr && !body.sketch) body.sketch = read_op_folder(op_name, folder, read);
    const Op op = body.sketch ? declare_op(*body.sketch) : *registered;
    if (pass.name.empty()) pass.name = op.name;
    if (pass.writes.size() > op.outputs.size()) {
        entry.at("writes").reject(
            format_text("{} gives only these results: {}", op.name, fmt::join(op.outputs, ", ")));
    }
    if (const TomlValue* inputs = entry.find("inputs")) {
        for (const TomlValue& name : inputs->list()) {
            body.inputs.push_back(field_named_by(name, sketch).name);
        }
    }
    for (const auto* names : {&body.inputs, &pass.writes}) {
        for (const std::string& name : *names) {
            if (!find_named(sketch.fields, name)->type.is_array) continue;
            entry.reject(format_text("an op cannot use '{}', whose cells are arrays", name));
        }
    }
    const TomlValue* options = entry.find("options");
    if (options == nullptr) return;
    options->allow_only(names_of(op.options));
    std::vector<std::string> params = names_of(sketch.params);
    if (sketch.time) params = concatenated(params, {"t", "dt"});
    for (const TomlValue& given : options->table()) {
        const OptionForm form = require_named(op.options, given.name, "option").form();
        auto& value = body.options[given.name];
        if (form == OptionForm::flag && given.type != TomlValue::Type::text) {
            value.emplace<bool>(given.flag());
        } else if (form == OptionForm::text && given.type == TomlValue::Type::text) {
            value.emplace<std::string>(given.text());
        } else if (given.type != TomlValue::Type::list) {
            value.emplace<Formula>(given.formula(params));
        } else {
            auto& list = value.emplace<std::vector<Formula>>();
            for (const TomlValue& number : given.list()) list.push_back(number.formula(params));
        }
    }
}

}  // namespace runnel
