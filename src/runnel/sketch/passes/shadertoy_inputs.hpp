#pragma once

#include <chrono>

#include "runnel/sketch/plan/pass_plan.hpp"
#include "runnel/sketch/shadertoy/channel_media.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// The uniforms and channels of one Shadertoy pass; see sketch/codegen/shadertoy.glsl.
class ShadertoyInputs {
public:
    /// The arguments must outlive this object.
    ShadertoyInputs(State& state, const PassPlan& plan, const ShadertoyPassSpec& spec);

    /// The uniforms for this frame. It first brings the channels up to date.
    Arguments arguments(int64_t frame);

private:
    struct Texture {
        std::string uniform;
        const Channel* channel;
        gl::Image image;
        /// Empty unless the channel has media.
        ChannelMedia::Player player;
        /// The field's version at the last copy.
        int64_t version = -1;
    };

    void copy_field(Texture& texture);

    State& state_;
    const BoundPass& pass_;
    const ShadertoyPassSpec& spec_;
    /// The channels that the code names.
    std::vector<Texture> textures_;
    /// The date of frame 0, from which `iDate` advances by the frame rate.
    std::optional<std::chrono::system_clock::time_point> start_;
};

}  // namespace runnel
