#pragma once

#include "runnel/compute/backend.hpp"
#include "runnel/compute/engine.hpp"
#include "runnel/sketch/model/params.hpp"

// What `runnel tune` found, kept in the cache.

namespace runnel {

/// How a variant of a sketch differs from its defaults.
struct Variant {
    /// Members of SketchTuning.
    std::map<std::string, int> kernels;
    /// The sketch's tunable params, as text.
    std::map<std::string, std::string> params;

    bool operator==(const Variant&) const = default;
    /// "depth=8 tile=16", or "defaults".
    std::string text() const;
};

/// A variant was checked only for this device, driver, back end, set of files and set of sizes, so
/// each has a file of its own. Empty if there is no cache.
std::filesystem::path tuning_file(const Device& device, Backend backend, const Sketch& sketch,
                                  const ParamValues& untuned_params);

/// Nothing if the file is missing or damaged.
std::optional<Variant> recall_variant(const std::filesystem::path& file, const Sketch& sketch);
void remember_variant(const std::filesystem::path& file, const Variant& variant);

}  // namespace runnel
