#include "viewer/text/vocabulary.hpp"

#include "runnel/core/text.hpp"
#include "viewer/text/characters.hpp"

namespace runnel::viewer {
namespace {

// In these lists a bar ends each entry. An entry is a name, and then its arguments or a few words.

constexpr std::string_view glsl_keywords =
    "attribute|break|buffer|case|const|continue|default|discard|do|else|false|flat|for|highp|if|"
    "in|inout|layout|lowp|mediump|out|precise|precision|return|shared|struct|switch|true|uniform|"
    "varying|while|";

constexpr std::string_view glsl_types =
    "void|bool|int|uint|float|double|vec2|vec3|vec4|ivec2|ivec3|ivec4|uvec2|uvec3|uvec4|bvec2|"
    "bvec3|bvec4|dvec2|dvec3|dvec4|mat2|mat3|mat4|mat2x2|mat2x3|mat2x4|mat3x2|mat3x3|mat3x4|"
    "mat4x2|mat4x3|mat4x4|dmat2|dmat3|dmat4|sampler2D|sampler3D|samplerCube|";

constexpr std::string_view glsl_functions =
    "radians(degrees)|degrees(radians)|sin(angle)|cos(angle)|tan(angle)|asin(x)|acos(x)|"
    "atan(y, x)|sinh(x)|cosh(x)|tanh(x)|asinh(x)|acosh(x)|atanh(x)|pow(x, y)|exp(x)|log(x)|"
    "exp2(x)|log2(x)|sqrt(x)|inversesqrt(x)|abs(x)|sign(x)|floor(x)|trunc(x)|round(x)|"
    "roundEven(x)|ceil(x)|fract(x)|mod(x, y)|modf(x, out whole)|min(x, y)|max(x, y)|"
    "clamp(x, low, high)|mix(x, y, share)|step(edge, x)|smoothstep(edge0, edge1, x)|isnan(x)|"
    "isinf(x)|floatBitsToInt(x)|floatBitsToUint(x)|intBitsToFloat(bits)|uintBitsToFloat(bits)|"
    "fma(a, b, c)|frexp(x, out exponent)|ldexp(x, exponent)|packUnorm2x16(v)|packSnorm2x16(v)|"
    "packUnorm4x8(v)|packSnorm4x8(v)|packHalf2x16(v)|packDouble2x32(v)|unpackUnorm2x16(bits)|"
    "unpackSnorm2x16(bits)|unpackUnorm4x8(bits)|unpackSnorm4x8(bits)|unpackHalf2x16(bits)|"
    "unpackDouble2x32(x)|length(v)|distance(p, q)|dot(a, b)|cross(a, b)|normalize(v)|"
    "faceforward(normal, incident, reference)|reflect(incident, normal)|"
    "refract(incident, normal, eta)|matrixCompMult(a, b)|outerProduct(column, row)|transpose(m)|"
    "determinant(m)|inverse(m)|lessThan(a, b)|lessThanEqual(a, b)|greaterThan(a, b)|"
    "greaterThanEqual(a, b)|equal(a, b)|notEqual(a, b)|any(flags)|all(flags)|not(flags)|"
    "uaddCarry(x, y, out carry)|usubBorrow(x, y, out borrow)|bitfieldReverse(x)|bitCount(x)|"
    "umulExtended(x, y, out high, out low)|imulExtended(x, y, out high, out low)|findLSB(x)|"
    "findMSB(x)|bitfieldExtract(x, offset, bits)|bitfieldInsert(base, insert, offset, bits)|"
    "texture(sampler, uv)|textureLod(sampler, uv, lod)|textureSize(sampler, lod)|"
    "texelFetch(sampler, texel, lod)|texelFetchOffset(sampler, texel, lod, offset)|"
    "textureGrad(sampler, uv, dx, dy)|textureOffset(sampler, uv, offset)|"
    "textureProj(sampler, uvw)|textureLodOffset(sampler, uv, lod, offset)|"
    "textureGather(sampler, uv, component)|dFdx(x)|dFdy(x)|fwidth(x)|barrier()|memoryBarrier()|"
    "memoryBarrierShared()|groupMemoryBarrier()|atomicAdd(memory, x)|atomicMin(memory, x)|"
    "atomicMax(memory, x)|atomicAnd(memory, x)|atomicOr(memory, x)|atomicXor(memory, x)|"
    "atomicExchange(memory, x)|atomicCompSwap(memory, expected, x)|printf(format, ...)|"
    "assert(condition, format, ...)|";

constexpr std::string_view shadertoy_inputs =
    "iResolution vec3: the picture's size in pixels|iTime float: seconds|"
    "iTimeDelta float: seconds a frame|iFrameRate float: frames a second|iFrame int: from 0|"
    "iMouse vec4: the pointer, and the click|iDate vec4: year, month, day, seconds|"
    "iSampleRate float: samples a second|iChannelTime float[4]: seconds|"
    "iChannelResolution vec3[4]: pixels|iChannel0 sampler|iChannel1 sampler|iChannel2 sampler|"
    "iChannel3 sampler|gl_FragCoord vec4: the pixel's centre|gl_FragColor vec4: main()'s result|";

constexpr std::string_view shadertoy_functions =
    "mainImage(out vec4 fragColor, in vec2 fragCoord)|"
    "mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 origin, in vec3 direction)|";

constexpr std::string_view pass_inputs =
    "next the fields' new values|cell this cell's index, x first|grid_size the cells on each axis|"
    "step_index int: from 0|repeat_index int: from 0|pi 3.14159...|brush the stroke, in a brush|"
    "other the partner, in pair()|other_index the partner's index, in pair()|"
    "gl_FragCoord vec4|gl_GlobalInvocationID uvec3|gl_LocalInvocationID uvec3|"
    "gl_LocalInvocationIndex uint|gl_WorkGroupID uvec3|gl_WorkGroupSize uvec3|"
    "gl_NumWorkGroups uvec3|";

constexpr std::string_view pass_functions =
    "update()|pair()|random()|random_normal()|erf(x)|real(z)|imag(z)|conj(z)|arg(z)|";

Vocabulary names_in(std::string_view list, KnownName::Kind kind) {
    Vocabulary names;
    for (const std::string_view entry : split(list, '|')) {
        const size_t end = word_end(entry, 0);
        if (end == 0) continue;
        const bool is_call = entry.substr(end).starts_with('(');
        names[std::string(entry.substr(0, end))] = {
            kind, std::string(is_call ? entry : trim(entry.substr(end)))};
    }
    return names;
}

}  // namespace

Vocabulary builtin_vocabulary(bool for_shadertoy) {
    using Kind = KnownName::Kind;
    Vocabulary names = names_in(glsl_keywords, Kind::keyword);
    names.merge(names_in(glsl_types, Kind::type));
    names.merge(names_in(glsl_functions, Kind::function));
    names.merge(names_in(for_shadertoy ? shadertoy_inputs : pass_inputs, Kind::given));
    names.merge(names_in(for_shadertoy ? shadertoy_functions : pass_functions, Kind::function));
    if (!for_shadertoy) names.merge(names_in("complex|dcomplex|", Kind::type));
    return names;
}

const Vocabulary& field_members() {
    static const Vocabulary members = names_in(
        "at(x, y)|sample(x, y)|size the field's grid_size|given whether --in gave it|"
        "set(x, y, value)|add(x, y, value)|min(x, y, value)|max(x, y, value)|"
        "compare_swap(x, y, expected, value)|",
        KnownName::Kind::function);
    return members;
}

const Vocabulary& brush_members() {
    static const Vocabulary members = names_in(
        "value float|erases bool: Shift is held|strength float: 1 on the stroke, 0 at the radius|"
        "motion vec3: since the last frame|",
        KnownName::Kind::given);
    return members;
}

}  // namespace runnel::viewer
