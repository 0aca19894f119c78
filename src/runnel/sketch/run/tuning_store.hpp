#pragma once

#include "runnel/compute/backend.hpp"
#include "runnel/compute/engine.hpp"
#include "runnel/sketch/model/params.hpp"

// The cache of the fastest variants that `runnel tune` found.

namespace runnel {

/// How a variant of a sketch differs from its defaults.
struct Variant {
    /// Kernel settings, by the names of SketchTuning's members.
    std::map<std::string, int> kernels;
    /// The sketch's tunable params, as text.
    std::map<std::string, std::string> params;

    bool operator==(const Variant&) const = default;
    /// "depth=8 tile=16", or "defaults".
    std::string text() const;
};

/// The cache file for this device, driver, back end, sketch and sizes, since a variant is checked
/// only for those. The path is empty if there is no cache.
std::filesystem::path tuning_file(const Device& device, Backend backend, const Sketch& sketch,
                                  const ParamValues& untuned_params);

/// The saved variant, or nothing if the file is missing or damaged.
std::optional<Variant> recall_variant(const std::filesystem::path& file, const Sketch& sketch);
void remember_variant(const std::filesystem::path& file, const Variant& variant);

}  // namespace runnel
