#pragma once

#include <span>

#include "runnel/gl/context.hpp"
#include "runnel/glsl/pipeline.hpp"

namespace runnel::gl {

/// What a texel holds: floats, or bytes that read as 0 to 1.
enum class Channels { red, rgba, rgba_bytes, srgb_bytes };

/// A texture for a `sampler2D`, `samplerCube` or `sampler3D`. Its texels are undefined until they
/// are written, or a kernel draws them.
class Image {
public:
    Image(const std::shared_ptr<Context>& context, const TextureExtent& extent,
          TextureSampling sampling, Channels channels = Channels::rgba);
    Image(const std::shared_ptr<Context>& context, int width, int height, TextureSampling sampling,
          Channels channels = Channels::rgba)
        : Image(context, {TextureShape::flat, width, height}, sampling, channels) {}

    int width() const { return extent_.width; }
    int height() const { return extent_.height; }
    const TextureExtent& extent() const { return extent_; }
    const Handle& handle() const { return handle_; }

    /// Binds the image to the active texture unit. Needs a `StateGuard`.
    void bind() const;
    /// Makes one layer the framebuffer's first render target. Needs a `StateGuard`.
    void attach(int layer) const;
    /// Replaces all texels with these: layer by layer, each from its row at y = 0.
    void write(std::span<const std::byte> texels) const;
    /// Regenerates the mipmap levels, if the image has any.
    void refresh_mipmaps() const;

private:
    Handle handle_;
    TextureExtent extent_;
    Channels channels_;
    bool has_mipmaps_;
};

}  // namespace runnel::gl
