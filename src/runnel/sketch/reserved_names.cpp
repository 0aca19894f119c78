#include "runnel/sketch/reserved_names.hpp"

#include <algorithm>
#include <array>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr std::string_view keywords =
    "active asm atomic_uint attribute bool break buffer case cast centroid class coherent common "
    "const continue default defined discard do double else enum extern external false filter fixed "
    "flat float for goto half highp if in inline inout input int interface invariant layout long "
    "lowp main mediump namespace noinline noperspective out output partition patch precise "
    "precision public readonly resource restrict return sample shared short sizeof smooth static "
    "struct subroutine superp switch template this true typedef uint uniform union unsigned using "
    "varying void volatile while writeonly";

constexpr std::string_view functions =
    "abs acos acosh all any asin asinh atan atanh atomicAdd atomicCompSwap barrier bitCount ceil "
    "clamp cos cosh cross determinant distance dot equal exp exp2 findLSB findMSB floatBitsToInt "
    "floatBitsToUint floor fma fract frexp greaterThan intBitsToFloat inverse inversesqrt isinf "
    "isnan ldexp length lessThan log log2 max min mix mod modf normalize not packDouble2x32 pow "
    "reflect refract round sign sin sinh smoothstep sqrt step tan tanh texelFetch texture "
    "textureSize transpose trunc uintBitsToFloat umulExtended unpackDouble2x32";

constexpr std::string_view runnel_names =
    "brush cell grid_size next other other_index pair pi random random_normal repeat_index "
    "step_index update";

/// vec3, dmat2x2, usampler2D, ...
bool is_glsl_type(std::string_view name) {
    constexpr std::array<std::string_view, 4> families{"vec", "mat", "sampler", "image"};
    return std::ranges::any_of(families, [&](std::string_view family) {
        const size_t at = name.find(family);
        const size_t end = at + family.size();
        return (at == 0 || (at == 1 && listed("b d f h i u", name.substr(0, 1)))) &&
               end < name.size() && name[end] >= '2' && name[end] <= '4';
    });
}

}  // namespace

std::string name_problem(const std::string& name) {
    const std::string lower = lower_case(name);
    if (lower.empty() || lower[0] < 'a' || lower[0] > 'z' || lower.ends_with('_') ||
        lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos ||
        lower.find("__") != std::string::npos) {
        return "a name starts with a letter, and has letters and digits joined by single _";
    }
    if (lower.starts_with("rn_") || lower.starts_with("gl_")) return "rn_ and gl_ are reserved";
    if (listed(keywords, name) || is_glsl_type(name)) return "it is a GLSL keyword";
    if (listed(functions, name)) return "it is a GLSL built-in function";
    if (listed(runnel_names, name)) return "Runnel gives that name its own meaning";
    return {};
}

}  // namespace runnel
