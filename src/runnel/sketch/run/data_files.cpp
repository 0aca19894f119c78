#include "runnel/sketch/run/data_files.hpp"

#include <algorithm>
#include <cstdlib>

#include "runnel/core/named.hpp"
#include "runnel/io/streams/gzip.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/load/read_data.hpp"
#include "runnel/sketch/run/rank_agreement.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {
namespace {

/// A copy on disk of a file that is in memory, since the readers of archives and tables take a
/// path.
class UnpackedFile {
public:
    explicit UnpackedFile(const DataFile& data) {
        const std::string name = readable_file(data).filename();
        folder_ = std::filesystem::temp_directory_path() / "runnel-XXXXXX";
        if (mkdtemp(folder_.data()) == nullptr) throw_write_error(folder_, errno);
        PendingFile(folder_ + "/" + name, std::bind_front(copy_data_file, data)).commit();
        source_ = format_text("{}/{}{}", folder_, name,
                              data.source.substr(file_of_source(data.source).native().size()));
    }
    UnpackedFile(const UnpackedFile&) = delete;
    UnpackedFile& operator=(const UnpackedFile&) = delete;
    ~UnpackedFile() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    const std::string& source() const { return source_; }

private:
    std::string folder_;
    std::string source_;
};

LoadedArray load_data_file(const Sketch& sketch, const std::string& field, const DataFile& data,
                           Communicator* ranks) {
    readable_file(data);
    try {
        return load_field(
            sketch, field,
            data.is_embedded || data.bytes ? UnpackedFile(data).source() : data.source, ranks);
    } catch (const InputError& error) {
        throw_input_error(data.origin, error.what());
    }
}

/// Whether `copy` names the same part of a file with the same bytes as `data` had when it was read.
bool is_copy_of(const DataFile& copy, const DataFile& data) {
    const auto part_of = [](const DataFile& whole) {
        return whole.source.substr(file_of_source(whole.source).parent_path().native().size());
    };
    if (data.bytes || copy.bytes || copy.is_embedded || part_of(copy) != part_of(data) ||
        present_stamp(data) != data.stamp)
        return false;
    return same_bytes(readable_file(data), readable_file(copy));
}

/// Whether the field has the same file, type and shape in an old run and with an edited sketch.
bool starts_alike(const State& old, const Sketch& after, const RunOptions& options,
                  const std::string& field) {
    const Sketch& before = old.sketch;
    if (!before.data_files.contains(field)) return false;
    const DataFile& old_data = before.data_files.at(field);
    const DataFile& new_data = after.data_files.at(field);
    const FieldSpec& old_spec = require_named(before.fields, field, "field");
    const FieldSpec& new_spec = require_named(after.fields, field, "field");
    // A sketch that goes on as its copy has the same data in another place.
    const bool same_data =
        old_data.is_embedded || before.carried_files.size() > after.carried_files.size() ||
        (old_data.source == new_data.source && old_data.stamp == new_data.stamp) ||
        is_copy_of(new_data, old_data);
    const ParamValues chosen = parse_settings(after, options.params);
    return same_data && old_spec.type.glsl == new_spec.type.glsl &&
           old_spec.columns == new_spec.columns &&
           evaluate_shape(old_spec, old.params) ==
               evaluate_shape(new_spec, resolve_params(after, chosen));
}

/// Erases the params that the field's file sets by its shape.
template <typename Params>
void erase_sizes_of(const Sketch& sketch, const std::string& field, Params& params) {
    // A Life pattern is centred in its grid, and the rows of a set of particles are not its
    // capacity.
    const bool is_pattern =
        data_extension(file_of_source(sketch.data_files.at(field).source)) == ".rle";
    if (is_pattern || population_of(sketch, field) != nullptr) return;
    for (const Formula& axis : require_named(sketch.fields, field, "field").shape)
        params.erase(axis.lone_name().value_or(""));
}

}  // namespace

std::vector<std::string> load_data_files(const Sketch& sketch, RunOptions& options,
                                         const Checkpoint* resumed, const State* before) {
    std::vector<std::string> notes;
    Communicator* ranks =
        options.sweep.empty() && splits_runs(options.ranks.get()) ? options.ranks.get() : nullptr;
    for (const auto& [field, data] : sketch.data_files) {
        const bool has_values =
            options.inputs.contains(field) || options.device_inputs.contains(field) ||
            (resumed != nullptr && find_named(resumed->fields, field) != nullptr) ||
            (before != nullptr && starts_alike(*before, sketch, options, field));
        if (has_values) continue;
        // An edited file may have another size than the one that it gave the run before.
        if (before != nullptr) erase_sizes_of(sketch, field, options.params);
        LoadedArray loaded = load_data_file(sketch, field, data, ranks);
        notes.insert(notes.end(), loaded.notes.begin(), loaded.notes.end());
        options.inputs.emplace(field, std::move(loaded));
    }
    return notes;
}

ParamValues without_sizes_from_files(const Sketch& sketch, ParamValues chosen) {
    for (const auto& [field, data] : sketch.data_files) erase_sizes_of(sketch, field, chosen);
    return chosen;
}

}  // namespace runnel
