#include "bench/tuner.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <limits>

#include "bench/problem.hpp"
#include "bench/sketch_race.hpp"
#include "runnel/core/fail.hpp"

namespace runnel::bench {
namespace {

/// A variant must be this much faster to win, since a smaller gain may be noise.
constexpr double min_gain = 1.03;
/// A setting's best value depends on the others, so each is visited again.
constexpr int rounds = 2;
/// Every fusion depth divides 48. Five more steps also use the shallow and single-step kernels.
constexpr int64_t fused_steps = 48;
constexpr int64_t checked_fused_steps = fused_steps + 5;
/// Unfused sketches are compared after few steps, as chaos magnifies a change in the order of sums.
constexpr int64_t checked_plain_steps = 4;
/// The setting that chooses between fragment and compute shaders.
constexpr const char* backend_knob = "packed";

double tolerance_for(DType dtype) {
    return is_integer(dtype) ? 0 : real_dtype(dtype) == DType::float64 ? 1e-12 : 1e-5;
}

/// The values as doubles, with two for a complex number.
HostArray real_parts_of(const HostArray& values) {
    if (!is_complex(values.dtype())) return convert(values, DType::float64);
    HostArray parts(DType::float64, {2 * values.size()});
    std::ranges::copy(convert(values, DType::complex128).bytes(), parts.bytes().begin());
    return parts;
}

/// The largest difference, with each component relative to its own largest value.
double difference(const HostArray& result, const HostArray& reference, int components) {
    if (std::ranges::equal(result.bytes(), reference.bytes())) return 0;
    const HostArray actual = real_parts_of(result);
    const HostArray expected = real_parts_of(reference);
    const std::span<const double> values = actual.values<double>();
    const std::span<const double> references = expected.values<double>();
    double worst = 0;
    for (int component = 0; component < components; ++component) {
        Comparison comparison;
        for (size_t at = component; at < values.size(); at += components) {
            comparison.add(values[at], references[at]);
        }
        worst = std::max(worst, comparison.error());
    }
    return worst;
}

bool is_uniform(const HostArray& values, size_t cell_bytes) {
    const std::span<const std::byte> bytes = values.bytes();
    return bytes.empty() ||
           std::memcmp(bytes.data(), bytes.data() + cell_bytes, bytes.size() - cell_bytes) == 0;
}

Trial no_leader() {
    return {.seconds_per_step = std::numeric_limits<double>::infinity()};
}

class Tuner {
public:
    Tuner(Device& device, const Sketch& sketch, const RunOptions& options, const TuneLimits& limits,
          const std::function<void(const Trial&)>& report)
        : device_(device), sketch_(sketch), options_(options), limits_(limits), report_(report) {}

    TuneResult run() {
        take_references();
        result_.defaults = attempt({});
        if (!result_.defaults.rejected.empty()) {
            throw_run_error(
                "variants cannot be checked, since two runs of the same one disagree: {}. Fewer "
                "--steps may help",
                result_.defaults.rejected);
        }
        result_.best = search();
        if (other_backend_) search_other_backend();
        if (result_.best.variant == Variant{}) return result_;
        for (Trial* trial : {&result_.defaults, &result_.best}) {
            SketchRun simulation = start(trial->variant);
            trial->seconds_per_step = seconds_per_step(device_, simulation, timed_steps_);
        }
        if (!is_faster(result_.best, result_.defaults)) result_.best = result_.defaults;
        return result_;
    }

private:
    static bool is_faster(const Trial& trial, const Trial& other) {
        return trial.rejected.empty() && trial.seconds_per_step * min_gain < other.seconds_per_step;
    }

    SketchRun start(const Variant& variant) const {
        RunOptions options = options_;
        options.params.insert(variant.params.begin(), variant.params.end());
        turn_knobs(options.tuning, variant.kernels);
        SketchRun simulation(device_, sketch_, std::move(options));
        simulation.expect();
        return simulation;
    }

    static bool offers_depth(const SketchRun& simulation) {
        return std::ranges::count(simulation.knobs(), "depth", &Knob::name) > 0;
    }

    void take_references() {
        SketchRun simulation = start({});
        if (simulation.passes().empty())
            throw_input_error("the sketch has no [[step]] pass to tune");
        for (const Knob& knob : simulation.knobs()) {
            if (knob.name == backend_knob) other_backend_ = knob.values.front();
        }
        const bool fuses = other_backend_ == 0 ? offers_depth(start(of_other_backend({})))
                                               : offers_depth(simulation);
        timed_steps_ = fuses ? fused_steps : 1;
        checked_steps_ = limits_.steps.value_or(fuses ? checked_fused_steps : checked_plain_steps);
        simulation.step(checked_steps_);
        simulation.require_finite();
        result_.fields_are_uniform = true;
        for (const FieldSpec& field : sketch_.fields) {
            if (field.is_scratch) continue;
            const HostArray& values =
                references_.emplace(field.name, simulation.read(field.name)).first->second;
            result_.fields_are_uniform &= is_uniform(values, sizeof(uint32_t) * field.type.words());
        }
    }

    std::string mismatch(SketchRun& simulation) const {
        for (const FieldSpec& field : sketch_.fields) {
            if (field.is_scratch) continue;
            const HostArray values = simulation.read(field.name);
            if (values.shape() != references_.at(field.name).shape()) {
                return format_text("'{}' has another shape", field.name);
            }
            const double error =
                difference(values, references_.at(field.name), field.type.components);
            if (error <= tolerance_for(field.type.dtype)) continue;
            return format_text("'{}' differs by {:.2g} of its largest value", field.name, error);
        }
        return {};
    }

    Trial attempt(const Variant& variant) {
        tried_.insert(variant.text());
        Trial trial{variant};
        try {
            SketchRun simulation = start(variant);
            simulation.step(checked_steps_);
            trial.rejected = mismatch(simulation);
            if (trial.rejected.empty()) {
                trial.seconds_per_step = seconds_per_step(device_, simulation, timed_steps_);
            }
            if (is_faster(trial, leader_)) {
                leader_ = trial;
                knobs_ = simulation.knobs();
            }
        } catch (const Error& error) {
            const std::string_view message = error.what();
            trial.rejected = message.substr(0, message.find('\n'));
        }
        report_(trial);
        return trial;
    }

    void consider(const Variant& variant) {
        if (tried_.contains(variant.text())) return;
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began_;
        result_.ran_out_of_time |= spent.count() > limits_.seconds;
        if (!result_.ran_out_of_time) attempt(variant);
    }

    Variant of_other_backend(Variant variant) const {
        variant.kernels = {{backend_knob, other_backend_.value_or(0)}};
        return variant;
    }

    Trial search() {
        for (int round = 0; round < rounds; ++round) {
            try_params();
            try_kernel_settings();
        }
        return leader_;
    }

    /// The other back end has its own settings, and may win only once those are tuned.
    void search_other_backend() {
        leader_ = no_leader();
        consider(of_other_backend(result_.best.variant));
        if (std::isinf(leader_.seconds_per_step)) return;
        const Trial rival = search();
        if (is_faster(rival, result_.best)) result_.best = rival;
    }

    void try_params() {
        for (const ParamSpec& param : sketch_.params) {
            if (options_.params.contains(param.name)) continue;
            for (const double value : param.candidates) {
                Variant variant = leader_.variant;
                variant.params[param.name] = format_option(param, value);
                if (value == param.default_number()) variant.params.erase(param.name);
                consider(variant);
            }
        }
    }

    /// Tries each setting once. A new leader may offer more settings, as a fused kernel does.
    void try_kernel_settings() {
        std::set<std::string> visited{backend_knob};
        while (true) {
            const auto next = std::ranges::find_if(
                knobs_, [&](const Knob& knob) { return visited.insert(knob.name).second; });
            if (next == knobs_.end()) return;
            const Knob knob = *next;
            for (const int value : knob.values) {
                Variant variant = leader_.variant;
                variant.kernels[knob.name] = value;
                consider(variant);
            }
        }
    }

    Device& device_;
    const Sketch& sketch_;
    const RunOptions& options_;
    const TuneLimits& limits_;
    const std::function<void(const Trial&)>& report_;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
    int64_t checked_steps_ = 0;
    int64_t timed_steps_ = 0;
    /// The default variant's fields after `checked_steps_`, in the sketch's order.
    std::map<std::string, HostArray> references_;
    std::set<std::string> tried_;
    /// The value of `backend_knob` that the defaults do not have.
    std::optional<int> other_backend_;
    /// The fastest variant so far on the back end being searched, and the settings it offers.
    Trial leader_ = no_leader();
    std::vector<Knob> knobs_;
    TuneResult result_;
};

}  // namespace

TuneResult tune(Device& device, const Sketch& sketch, const RunOptions& options,
                const TuneLimits& limits, const std::function<void(const Trial&)>& report) {
    return Tuner(device, sketch, options, limits, report).run();
}

}  // namespace runnel::bench
