#include "runnel/gl/image.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <bit>

#include "runnel/gl/memory.hpp"

namespace runnel::gl {

Image::Image(const std::shared_ptr<Context>& context, int width, int height,
             TextureSampling sampling, Channels channels)
    : handle_(new_texture(context, int64_t{4} * static_cast<int>(channels) * width * height)),
      width_(width),
      height_(height),
      has_mipmaps_(sampling.filter == TextureSampling::Filter::mipmap) {
    const StateGuard guard(*context);
    const auto longer = static_cast<unsigned>(std::max(width, height));
    const GLint filter =
        sampling.filter == TextureSampling::Filter::nearest ? GL_NEAREST : GL_LINEAR;
    glBindTexture(GL_TEXTURE_2D, handle_.name());
    glTexStorage2D(GL_TEXTURE_2D, has_mipmaps_ ? static_cast<GLsizei>(std::bit_width(longer)) : 1,
                   channels == Channels::red ? GL_R32F : GL_RGBA32F, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    has_mipmaps_ ? GL_LINEAR_MIPMAP_LINEAR : filter);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
        glTexParameteri(GL_TEXTURE_2D, axis, sampling.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    }
    context->check("allocating an image");
}

void Image::refresh_mipmaps() const {
    if (!has_mipmaps_) return;
    const StateGuard guard(handle_.context());
    glBindTexture(GL_TEXTURE_2D, handle_.name());
    glGenerateMipmap(GL_TEXTURE_2D);
}

}  // namespace runnel::gl
