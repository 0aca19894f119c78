#pragma once

#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// Params, or "seed", each with its values as typed after `--set NAME=`. Every combination is a
/// member of the ensemble, and the last name changes fastest.
using Sweep = std::vector<std::pair<std::string, std::vector<std::string>>>;

/// What sets the members of an ensemble apart, as far as their shared plan must know.
struct Variation {
    /// False for a plain run, whose fields have no axis of members.
    bool is_ensemble = false;
    int64_t members = 1;
    /// The swept params, and those that follow from them.
    NameSet params;
    bool varies_seed = false;
};

/// Refuses a sweep whose members could not share their kernels.
Variation variation_of(const Sketch& sketch, const Sweep& sweep);

/// One member's value of each swept name.
std::map<std::string, std::string> member_settings(const Sweep& sweep, int64_t member);

/// "member 2 (rate=0.2)".
std::string describe_member(const Sweep& sweep, int64_t member);

}  // namespace runnel
