#pragma once

#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// One number inside a GLSL value.
struct ScalarPart {
    /// What follows the value's name to select it, such as ".force[2]".
    std::string path;
    DType dtype = DType::float32;

    /// "float", "int", "uint" or "double".
    std::string glsl() const { return std::string(info_of(dtype).glsl); }
    int words() const { return static_cast<int>(size_of(dtype) / 4); }
};

/// What pair() returns.
struct PairResult {
    /// The type as the user's code spells it, once a pass of doubles has widened it.
    std::string glsl;
    std::vector<ScalarPart> scalars;

    int words() const;
};

constexpr int max_pair_scalars = 256;

/// Takes apart the type of the code's pair(), which is defined at `line`. Refuses a type that
/// cannot be summed. `constants` may size its arrays.
PairResult find_pair_result(const SourceText& code, const ParamValues& constants,
                            const SourceLine& line);

}  // namespace runnel
