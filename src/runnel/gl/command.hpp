#pragma once

#include <array>
#include <vector>

#include "runnel/gl/image.hpp"
#include "runnel/gl/memory.hpp"
#include "runnel/gl/program.hpp"

namespace runnel::gl {

/// One dispatch or draw: bind everything, then launch. The barriers follow from the bindings.
class Command {
public:
    explicit Command(const Program& program);

    /// Values arrive as doubles, which hold every GLSL scalar type exactly.
    void set(const Variable& uniform, const std::array<double, 4>& value);
    void bind(const Variable& storage, Buffer& buffer, int64_t offset, int64_t bytes, bool stores);
    void bind(const Variable& sampler, Texture& texture);
    /// An image needs no barrier, because only draws write to it.
    void bind(const Variable& sampler, const Image& image);
    /// Adds each layer of the texture as the next render target.
    void draw_into(Texture& texture);

    void dispatch(const std::array<int64_t, 3>& groups);
    /// Runs the fragment shader on these rows of the render targets.
    void draw(int first_row, int rows);
    /// Runs the fragment shader on one layer of an image, which is then the only render target.
    /// The mipmaps are regenerated after the last layer.
    void draw(const Image& target, int layer);
    /// Runs the fragment shader on these rows of a frame with no render targets. The shader stores
    /// its own results.
    void rasterize(int width, int height, int first_row, int rows);

private:
    void cover(int width, int height, int first_row, int rows);

    Context& context_;
    StateGuard guard_;
    std::vector<Access> accesses_;
    std::vector<Texture*> targets_;
};

}  // namespace runnel::gl
