#pragma once

#include <chrono>

#include "runnel/sketch/codegen/bound_pass.hpp"

namespace runnel {

/// The uniforms and channels of one Shadertoy pass; see sketch/codegen/shadertoy.glsl.
class ShadertoyInputs {
public:
    /// All three must outlive it.
    ShadertoyInputs(State& state, const BoundPass& routine, const PassSpec& spec);

    Slots slots() const;
    /// Brings the channels up to date with their fields.
    Arguments arguments(int64_t frame);

private:
    struct Texture {
        std::string uniform;
        const Channel* channel;
        gl::Image image;
        /// As of the last copy.
        int64_t version = -1;
    };

    /// 0 by 0 if nothing is bound.
    std::array<int64_t, 2> size_of(const Channel& channel) const;
    void copy_field(Texture& texture);

    State& state_;
    const BoundPass& routine_;
    const ShadertoyPassSpec& spec_;
    /// Those that the code names.
    std::vector<Texture> textures_;
    /// When frame 0 was, had every frame taken its share of a second.
    std::optional<std::chrono::system_clock::time_point> start_;
};

}  // namespace runnel
