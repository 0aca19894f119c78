#pragma once

#include "runnel/gl/context.hpp"
#include "runnel/glsl/pipeline.hpp"

namespace runnel::gl {

enum class Channels { red = 1, rgba = 4 };

/// A float texture for a `sampler2D`. Its texels are undefined until a kernel draws them.
class Image {
public:
    Image(const std::shared_ptr<Context>& context, int width, int height, TextureSampling sampling,
          Channels channels = Channels::rgba);

    int width() const { return width_; }
    int height() const { return height_; }
    const Handle& handle() const { return handle_; }

    /// Regenerates the mipmap levels, if the image has any.
    void refresh_mipmaps() const;

private:
    Handle handle_;
    int width_;
    int height_;
    bool has_mipmaps_;
};

}  // namespace runnel::gl
