#pragma once

#include <array>
#include <vector>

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
    /// Adds each layer of the texture as the next render target.
    void draw_into(Texture& texture);

    void dispatch(const std::array<int64_t, 3>& groups);
    /// Covers these rows of the targets.
    void draw(int first_row, int rows);

private:
    Context& context_;
    std::vector<Access> accesses_;
    std::vector<Texture*> targets_;
};

}  // namespace runnel::gl
