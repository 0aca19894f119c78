#include "runnel/sketch/model/reserved_names.hpp"

#include <algorithm>
#include <array>

#include "runnel/core/format.hpp"
#include "runnel/core/named.hpp"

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

constexpr std::string_view rare_functions =
    "dFdx dFdy degrees faceforward fwidth greaterThanEqual lessThanEqual matrixCompMult notEqual "
    "outerProduct packHalf2x16 packSnorm2x16 packUnorm2x16 radians roundEven texelFetchOffset "
    "textureGrad textureGradOffset textureLod textureLodOffset textureOffset textureProj "
    "textureProjGrad textureProjGradOffset textureProjLod textureProjLodOffset textureProjOffset "
    "unpackHalf2x16 unpackSnorm2x16 unpackUnorm2x16";

constexpr std::string_view desktop_functions =
    "atomicAdd atomicAnd atomicCompSwap atomicCounter atomicCounterDecrement "
    "atomicCounterIncrement atomicExchange atomicMax atomicMin atomicOr atomicXor barrier bitCount "
    "bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB fma frexp groupMemoryBarrier "
    "imageAtomicAdd imageAtomicAnd imageAtomicCompSwap imageAtomicExchange imageAtomicMax "
    "imageAtomicMin imageAtomicOr imageAtomicXor imageLoad imageSize imageStore imulExtended "
    "interpolateAtCentroid interpolateAtOffset interpolateAtSample ldexp memoryBarrier "
    "memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage memoryBarrierShared noise1 "
    "noise2 noise3 noise4 packSnorm4x8 packUnorm4x8 shadow1D shadow2D texture1D texture2D "
    "texture2DLod texture3D textureCube textureGather textureGatherOffset textureGatherOffsets "
    "textureQueryLevels textureQueryLod uaddCarry umulExtended unpackSnorm4x8 unpackUnorm4x8 "
    "usubBorrow";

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

void check_name(const std::string& name, const Origin& origin, std::string_view what) {
    const std::string problem = name_problem(name);
    if (problem.empty()) return;
    throw_input_error(origin, "a {} cannot be called '{}': {}", what, name, problem);
}

bool has_name(const Sketch& sketch, const std::string& name) {
    return find_named(sketch.params, name) != nullptr ||
           find_named(sketch.fields, name) != nullptr ||
           find_named(sketch.metrics, name) != nullptr ||
           find_named(sketch.metrics, name + ".x") != nullptr;
}

bool is_rare_keyword(std::string_view name) {
    for (const std::string_view family : {"sampler", "image"}) {
        const size_t at = name.find(family);
        if ((at == 0 || (at == 1 && listed("i u", name.substr(0, 1)))) &&
            listed("1D 1DArray 1DShadow 1DArrayShadow Buffer Cube CubeArray CubeShadow "
                   "CubeArrayShadow",
                   name.substr(at + family.size()))) {
            return true;
        }
    }
    return name == "row_major";
}

bool is_desktop_function(std::string_view name) {
    return listed(desktop_functions, name);
}

bool is_rare_function(std::string_view name) {
    return listed(rare_functions, name) || is_desktop_function(name);
}

bool is_glsl_function(std::string_view name) {
    return listed(functions, name) || is_rare_function(name);
}

void note_hidden_builtins(Sketch& sketch) {
    const auto check = [&](const auto& entry, std::string_view what) {
        if (!is_rare_keyword(entry.name) && !is_rare_function(entry.name)) return;
        sketch.notes.push_back(format_text("{}:{}: the {} '{}' is named like a GLSL {}",
                                           entry.origin.file, entry.origin.line, what, entry.name,
                                           is_rare_keyword(entry.name)
                                               ? "keyword, so code cannot use it"
                                               : "built-in function, which it hides"));
    };
    for (const ParamSpec& param : sketch.params) check(param, "param");
    for (const FieldSpec& field : sketch.fields) check(field, "field");
}

}  // namespace runnel
