#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runnel/compute/backend.hpp"
#include "runnel/core/communicator.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/registry/registry.hpp"

// What each command is asked to do. A command prints its result, or throws.

namespace runnel::cli {

struct SharedOptions {
    /// Nothing unless `--backend` was given.
    std::optional<Backend> backend;
    std::string device;
    bool json = false;
    /// The ranks that a launcher started; null for one process.
    std::shared_ptr<Communicator> ranks;

    Backend backend_or_auto() const { return backend.value_or(Backend::automatic); }
};

struct FieldFile {
    std::string field;
    std::string file;
};

/// The options of every command that starts a sketch.
struct SketchRequest {
    std::string sketch;
    std::map<std::string, std::string> params;
    /// The preset that `params` go on top of.
    std::optional<std::string> preset;
    std::vector<FieldFile> inputs;
    /// Each name of `--sweep`, with its values.
    std::vector<std::pair<std::string, std::vector<std::string>>> sweep;
    std::optional<uint64_t> seed;
    bool debug = false;
};

struct RunRequest : SketchRequest {
    static constexpr int64_t default_steps = 100;
    static constexpr int64_t default_cap = 1'000'000;

    std::optional<int64_t> steps;
    std::vector<FieldFile> outputs;
    std::optional<std::string> until;
    std::optional<std::string> metrics_file;
    std::optional<int64_t> every;
    std::optional<std::string> image_file;
    std::optional<ImageSize> image_size;
    std::optional<std::string> video_file;
    std::optional<int64_t> frames_per_second;
    std::optional<std::string> checkpoint_file;
    std::optional<int64_t> checkpoint_steps;
    std::optional<double> checkpoint_seconds;
    std::optional<std::string> resume_file;

    int64_t max_steps() const { return steps.value_or(until ? default_cap : default_steps); }
};

struct CheckRequest : SketchRequest {
    bool shows_glsl = false;
    bool shows_plan = false;
    /// Plans for this device, and opens none.
    std::optional<std::string> profile;
    /// Plan for the first of so many like ranks.
    std::optional<int64_t> ranks;
};

struct TuneRequest : SketchRequest {
    std::optional<int64_t> steps;
    std::optional<int64_t> seconds;
    bool forgets = false;
};

struct NewRequest {
    /// The default is my-NAME, after what is copied.
    std::optional<std::string> folder;
    std::optional<std::string> from;
    /// Starts a shader folder, in place of a sketch.
    bool shader = false;
};

struct OpRequest {
    std::string name;
    std::vector<std::string> inputs;
    /// Each is FILE or RESULT=FILE.
    std::vector<std::string> outputs;
    std::optional<DType> dtype;
    OptionValues options;
    /// Only for an op in a user's folder.
    bool debug = false;
};

struct EvalRequest {
    std::string expression;
    /// The file of each array that the expression names.
    std::map<std::string, std::string> inputs;
    std::optional<std::string> output;
    std::optional<DType> dtype;
};

struct BenchRequest {
    std::vector<std::string> names;
    std::optional<int64_t> size;
};

struct SelftestRequest {
    std::vector<std::string> names;
    int64_t seconds = 55;
};

/// What `runnel view` passes on to `runnel-viewer`.
struct ViewerArguments {
    std::string sketch;
    /// Each is `--name` or `--name=value`.
    std::vector<std::string> options;
};

void run_command(const RunRequest& request, const SharedOptions& shared);
void op_command(const OpRequest& request, const SharedOptions& shared);
void eval_command(const EvalRequest& request, const SharedOptions& shared);
void bench_command(const BenchRequest& request, const SharedOptions& shared);
void check_command(const CheckRequest& request, const SharedOptions& shared);
void tune_command(const TuneRequest& request, const SharedOptions& shared);
void selftest_command(const SelftestRequest& request, const SharedOptions& shared);
void new_command(const NewRequest& request, const SharedOptions& shared);
/// Replaces this process with `runnel-viewer`.
[[noreturn]] void view_command(const ViewerArguments& view, const SharedOptions& shared);
void list_command(const SharedOptions& shared);
void devices_command(const SharedOptions& shared);

/// Reads the command line and runs the command that it names. Bad usage is an InputError.
void dispatch(int argc, const char* const* argv, const std::shared_ptr<Communicator>& ranks);

}  // namespace runnel::cli
