#include "runnel/gl/image.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/gl/host_state.hpp"
#include "runnel/gl/memory.hpp"

namespace runnel::gl {
namespace {

struct TexelFormat {
    GLenum stored;
    GLenum components;
    GLenum type;
    int64_t bytes;
};

TexelFormat texel_format(Channels channels) {
    constexpr std::array<TexelFormat, 4> formats{{{GL_R32F, GL_RED, GL_FLOAT, 4},
                                                  {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
                                                  {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
                                                  {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}}};
    return formats.at(static_cast<size_t>(channels));
}

GLenum image_target(TextureShape shape) {
    constexpr std::array<GLenum, 3> targets{GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D};
    return targets.at(static_cast<size_t>(shape));
}

/// The target by which OpenGL's 2-D functions know a flat image, or one face of a cube.
GLenum face_target(TextureShape shape, int face) {
    return shape == TextureShape::cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D;
}

int64_t layer_bytes(const TextureExtent& extent, Channels channels) {
    return texel_format(channels).bytes * extent.width * extent.height;
}

}  // namespace

Image::Image(const std::shared_ptr<Context>& context, const TextureExtent& extent,
             TextureSampling sampling, Channels channels)
    : handle_(new_texture(context, layer_bytes(extent, channels) * extent.layers())),
      extent_(extent),
      channels_(channels),
      has_mipmaps_(sampling.filter == TextureSampling::Filter::mipmap) {
    const StateGuard guard(*context);
    const GLenum target = image_target(extent.shape);
    const GLenum format = texel_format(channels).stored;
    const auto longest =
        static_cast<unsigned>(std::max({extent.width, extent.height, extent.depth}));
    const GLsizei levels = has_mipmaps_ ? static_cast<GLsizei>(std::bit_width(longest)) : 1;
    const GLint filter =
        sampling.filter == TextureSampling::Filter::nearest ? GL_NEAREST : GL_LINEAR;
    glBindTexture(target, handle_.name());
    if (extent.shape == TextureShape::volume) {
        glTexStorage3D(target, levels, format, extent.width, extent.height, extent.depth);
    } else {
        glTexStorage2D(target, levels, format, extent.width, extent.height);
    }
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, has_mipmaps_ ? GL_LINEAR_MIPMAP_LINEAR : filter);
    const bool repeats = sampling.repeats && extent.shape != TextureShape::cube;
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glTexParameteri(target, axis, repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    context->check("allocating an image");
}

void Image::bind() const {
    glBindTexture(image_target(extent_.shape), handle_.name());
    // WebGL always filters across a cube's edges.
    if (extent_.shape == TextureShape::cube) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

void Image::attach(int layer) const {
    if (extent_.shape == TextureShape::volume) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, handle_.name(), 0, layer);
    } else {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                               face_target(extent_.shape, layer), handle_.name(), 0);
    }
}

void Image::write(std::span<const std::byte> texels) const {
    const int64_t bytes = layer_bytes(extent_, channels_);
    if (std::cmp_not_equal(texels.size(), bytes * extent_.layers())) {
        throw_input_error("an image of {} bytes cannot take {}", bytes * extent_.layers(),
                          texels.size());
    }
    const StateGuard guard(handle_.context());
    const TightPixels from_host(TightPixels::Way::into_texture, 0);
    const TexelFormat format = texel_format(channels_);
    bind();
    for (int layer = 0; layer < extent_.layers(); ++layer) {
        const std::byte* first = texels.subspan(layer * bytes).data();
        if (extent_.shape == TextureShape::volume) {
            glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, layer, width(), height(), 1, format.components,
                            format.type, first);
        } else {
            glTexSubImage2D(face_target(extent_.shape, layer), 0, 0, 0, width(), height(),
                            format.components, format.type, first);
        }
    }
    refresh_mipmaps();
}

void Image::refresh_mipmaps() const {
    if (!has_mipmaps_) return;
    const StateGuard guard(handle_.context());
    bind();
    glGenerateMipmap(image_target(extent_.shape));
}

}  // namespace runnel::gl
