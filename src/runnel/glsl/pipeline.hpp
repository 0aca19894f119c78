#pragma once

// Types of the GPU pipeline that are also needed by code with no OpenGL context.

namespace runnel {

enum class Stage { compute, fragment };

enum class TextureShape { flat, cube, volume };

struct TextureExtent {
    TextureShape shape = TextureShape::flat;
    /// Of one face, for a cube.
    int width = 0;
    int height = 0;
    /// 1 unless it is a volume.
    int depth = 1;

    /// A volume's slices, or a cube's faces: +x, -x, +y, -y, +z and -z.
    int layers() const { return shape == TextureShape::cube ? 6 : depth; }
};

/// How the texture units read an image.
struct TextureSampling {
    enum class Filter { nearest, linear, mipmap };

    Filter filter = Filter::linear;
    bool repeats = false;
};

}  // namespace runnel
