#pragma once

// Types of the GPU pipeline that are also needed by code with no OpenGL context.

namespace runnel {

enum class Stage { compute, fragment };

/// How the texture units read an image.
struct TextureSampling {
    enum class Filter { nearest, linear, mipmap };

    Filter filter = Filter::linear;
    bool repeats = false;
};

}  // namespace runnel
