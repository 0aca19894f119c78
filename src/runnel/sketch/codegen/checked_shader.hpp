#pragma once

#include "runnel/glsl/shader.hpp"

namespace runnel {

/// What debugging adds to the user's code.
enum class Checks {
    none,
    /// Indices, texel fetches, shared memory and barriers are checked.
    accesses,
    /// Each real value carries the site that made it NaN or infinite. That is slow to compile, so
    /// it is only done once such a value has been stored.
    origins
};

/// A place in the user's code that a check can report.
struct CheckSite {
    enum class Kind {
        index,
        unsigned_index,
        texel_2d,
        texel_3d,
        shared_access,
        barrier,
        /// The rest are where a value stops being finite: the code computes it, takes it from
        /// elsewhere, or gets it as the total of pair().
        arithmetic,
        input,
        total
    };

    Kind kind;
    SourceLine line;
    /// What is accessed, or where the value comes from, in the words of a message.
    std::string name;
};

/// This bit is set in the number of a site of arithmetic, when it is the origin of a value.
constexpr int arithmetic_origin = 1 << 24;

struct CheckedShader {
    Shader shader;
    std::vector<CheckSite> sites;
    /// The site of each call of barrier().
    std::vector<int> barriers;
    /// The shader has sketch/codegen/group_checks.glsl.
    bool checks_groups = false;
    /// The line from which the code could not be read, and so has no checks.
    std::optional<Origin> unchecked_from;

    /// Shaders count their sites from 1.
    const CheckSite& site(int number) const { return sites.at((number & ~arithmetic_origin) - 1); }
};

}  // namespace runnel
