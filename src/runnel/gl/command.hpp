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

    /// Every scalar type of GLSL fits a double exactly.
    void set(const Variable& uniform, const std::array<double, 4>& value);
    void bind(const Variable& storage, Buffer& buffer, int64_t offset, int64_t bytes, bool stores);
    void bind(const Variable& sampler, Texture& texture);
    /// Only draws write an image, so it needs no barrier.
    void bind(const Variable& sampler, const Image& image);
    /// Adds each layer of the texture as the next render target.
    void draw_into(Texture& texture);

    void dispatch(const std::array<int64_t, 3>& groups);
    /// Covers these rows of the targets.
    void draw(int first_row, int rows);
    /// Covers the image, in place of any targets.
    void draw(const Image& target);
    /// Covers these rows of a frame with no targets, for a shader that stores its own results.
    void rasterize(int width, int height, int first_row, int rows);

private:
    void cover(int width, int height, int first_row, int rows);

    Context& context_;
    /// On the heap, since a command is handed on once it is bound.
    std::unique_ptr<StateGuard> turn_;
    std::vector<Access> accesses_;
    std::vector<Texture*> targets_;
};

}  // namespace runnel::gl
