#pragma once

#include <map>

#include "runnel/glsl/arithmetic.hpp"
#include "runnel/sketch/analysis/code_size.hpp"
#include "runnel/sketch/analysis/debug_calls.hpp"
#include "runnel/sketch/analysis/field_access.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// What a pass or metric may do.
struct CodeRules {
    /// Empty for a metric, which is no pass.
    std::optional<PassKind> kind;
    std::vector<std::string> writes;
    std::vector<std::string> scatters;
    std::vector<std::string> spawns;
    bool kills = false;
    /// The radius, if it is a plain number; literal offsets are then checked before anything runs.
    std::optional<int> fixed_radius;
    bool debug = false;
    /// The axes of the pass's grid. A metric takes them from its fields.
    int axes = 0;
    /// The components of `other_offset` in a neighbors pass.
    int dimensions = 0;
    bool has_double_offsets = false;
    /// The values of the params that GLSL sees as constants.
    ParamValues constants;
    /// Whether the driver defines a macro that starts with GL_.
    std::function<bool(const std::string& macro)> driver_defines;
};

/// A user's GLSL, ready to follow the generated code, and what its tokens reveal.
struct UserCode {
    /// Names, each with the line that first uses it.
    using Uses = std::map<std::string, SourceLine>;

    SourceText text;
    /// Names that are not members of something.
    Uses names;
    /// The names that the code declares itself, and never uses in Runnel's sense.
    std::set<std::string> own_names;
    /// Fields read as `u` or `u(dx, dy)`.
    Uses read_nearby;
    /// Fields read as `u.at(...)` or `u.sample(...)`.
    Uses read_anywhere;
    /// Fields read as `other.u`.
    Uses read_of_others;
    /// Fields named as `child.u`.
    Uses set_in_child;
    /// The lines that name `next.u`, by field.
    std::multimap<std::string, SourceLine> sets;
    std::vector<DebugCall> debug_calls;
    /// The functions that the code defines, with their return types.
    std::map<std::string, std::string> functions;

    /// The offsets of the reads in `read_nearby`, by field.
    std::map<std::string, std::set<Offsets>> offsets;
    FieldResults results;
    int largest_literal_offset = 0;
    bool has_loops = false;
    /// Some offsets or array indices are known only at run time.
    bool has_computed_indices = false;
    CodeSize size;
    /// Where the size's `has_varying_indices` comes from, unless that is a loop which is not
    /// counted.
    std::optional<Origin> varying_index;

    /// The code computes in doubles wherever it says float.
    bool in_doubles = false;
    /// The code has arithmetic on doubles: throughout, or only where it declares one.
    bool uses_doubles = false;
    /// The code declares an array of doubles itself.
    bool has_double_arrays = false;
    MathNeeds math;
    /// The line that Runnel's parser could not read. It is reported only if the driver, which
    /// explains syntax errors better, accepts the code.
    std::optional<SourceLine> unread_line;

    /// The code needs compute/exact_double.glsl.
    bool builds_doubles() const { return math.exact_doubles || math.double_functions; }
};

/// Refuses foreign characters, and statements too long to compile.
void require_fit_for_driver(const SourceText& text, const std::vector<Token>& tokens);

/// Refuses, at their file and line, the mistakes that a compiler would miss or explain badly.
UserCode prepare_user_code(const SourceText& text, const Sketch& sketch, const CodeRules& rules);

}  // namespace runnel
