#pragma once

// What code with no OpenGL context needs to say about the pipeline.

namespace runnel {

enum class Stage { compute, fragment };

/// How the texture units read an image.
struct TextureSampling {
    enum class Filter { nearest, linear, mipmap };

    Filter filter = Filter::linear;
    bool repeats = false;
};

}  // namespace runnel
