#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "runnel/io/arrays/array_parts.hpp"
#include "runnel/io/streams/file.hpp"

namespace runnel {

struct SavedField {
    std::string name;
    /// The field's type as the sketch declares it, such as "vec3".
    std::string type;
    HostArray values;
    /// Whether the field started from an input. Passes read this as FIELD.given.
    bool given = false;
    std::vector<std::string> labels;
    /// One of these stands in place of `values` if no rank is to hold them whole: the first to save
    /// them, and the second after loading.
    std::optional<ArrayParts> parts;
    std::optional<UnreadArray> unread;
};

/// The state that resumes a simulation. Random draws follow from the seed and the step.
/// docs/long-runs.md has the file's format.
struct Checkpoint {
    /// These identify the sketch, and are copied from `Sketch`.
    std::string source;
    std::string title;
    uint64_t digest = 0;
    int64_t step = 0;
    uint64_t seed = 0;
    /// Each param's value, as it would be typed after `--set NAME=`.
    std::map<std::string, std::string> params;
    std::vector<SavedField> fields;
    /// An input was a picture of 16 bits, so saved PNGs have as many.
    bool has_16_bit_picture = false;
    /// For an ensemble, the swept names, each with its values as they were typed.
    std::vector<std::pair<std::string, std::vector<std::string>>> sweep;
    /// For each member of a sketch with `[time]`: a time, the step that had it, and `dt` since
    /// then.
    std::vector<std::tuple<double, int64_t, double>> timelines;
    /// As in `Sketch`: the text of a sketch that has no folder to be loaded from.
    std::map<std::string, std::string> carried_files;
    /// Set if the fields are `unread`. Collective. Call it after reading those that are needed: it
    /// refuses a file whose checksum is wrong.
    std::function<void()> check_sum;
};

/// With `ranks` it is collective, and the file is rank 0's to commit.
PendingFile stage_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint,
                             Communicator* ranks = nullptr);
/// Refuses a file that is cut short, changed, or of a later format. With `ranks` it is collective,
/// and leaves the fields `unread`.
Checkpoint load_checkpoint(const std::filesystem::path& path, Communicator* ranks = nullptr);
/// Reads only the header, and so leaves `fields` empty.
Checkpoint load_checkpoint_header(const std::filesystem::path& path);
/// Whether the file starts with a checkpoint's magic bytes, whatever its name.
bool is_checkpoint(const std::filesystem::path& path);

}  // namespace runnel
