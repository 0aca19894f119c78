#pragma once

#include <array>
#include <variant>
#include <vector>

#include "runnel/compute/storage.hpp"
#include "runnel/compute/uniform_value.hpp"
#include "runnel/gl/image.hpp"
#include "runnel/gl/program.hpp"
#include "runnel/glsl/shader.hpp"

namespace runnel {

namespace gl {
class Command;
}

/// An array as one launch uses it. Make it with `reads` or `writes`.
struct ArrayUse {
    Array array;
    bool written = false;
    int64_t first = 0;
    int64_t count = 0;
    bool typed = true;

    /// Binds only these elements, which may span at most `window_bytes`. A binding must start at an
    /// aligned address, so the shader declares `uniform uint NAME_offset` and adds it to indices.
    ArrayUse window(int64_t first_element, int64_t elements) const {
        return {array, written, first_element, elements, typed};
    }
    /// Lets the shader declare the array as uint words, whatever its dtype.
    ArrayUse as_words() const { return {array, written, first, count, false}; }
};

inline ArrayUse reads(const Array& array) {
    return {array, false, 0, array.size()};
}

/// Marks an array that the shader writes, and may also read.
inline ArrayUse writes(const Array& array) {
    return {array, true, 0, array.size()};
}

struct Argument {
    /// The name of a uniform, of a sampler, or of the one array in a buffer block.
    std::string name;
    std::variant<UniformValue, ArrayUse, const gl::Image*> value;
};
using Arguments = std::vector<Argument>;

/// A compiled shader. A launch must pass every variable that the shader uses, with the right type.
/// It may also pass those that the compiler optimized away.
class Kernel {
public:
    Kernel(std::shared_ptr<const gl::Program> program, std::shared_ptr<const Shader> shader,
           bool emulates_doubles);

    const Shader& shader() const { return *shader_; }
    bool rounds_doubles() const { return rounds_doubles_; }
    bool emulates_doubles() const { return emulates_doubles_; }
    std::array<int, 3> group_size() const { return program_->group_size(); }

    void dispatch(const std::array<int64_t, 3>& groups, const Arguments& arguments) const;
    /// Dispatches at least `groups` groups, even more than one axis allows. The shader gets its
    /// index from `rn_group_index()` in compute/linear.glsl, and must skip the surplus groups.
    /// The third axis is left for `layers` of them.
    void dispatch_linear(int64_t groups, const Arguments& arguments, int64_t layers = 1) const;

    /// Runs the fragment shader on the texels of packed arrays of equal size: on all of them, or on
    /// `rows` rows from `first_row`. Each layer of each target takes the next output location.
    void draw(const std::vector<Array>& targets, const Arguments& arguments) const;
    void draw(const std::vector<Array>& targets, const Arguments& arguments, int first_row,
              int rows) const;
    /// Runs the fragment shader on one layer of an image. Draw the last layer last.
    void draw(const gl::Image& target, const Arguments& arguments, int layer = 0) const;
    /// Runs the fragment shader on these rows of a frame that has no targets.
    void rasterize(int width, int height, const Arguments& arguments, int first_row,
                   int rows) const;

private:
    struct Matching;

    const Matching& match(const Arguments& arguments) const;
    gl::Command bind(Stage stage, const Arguments& arguments) const;

    std::shared_ptr<const gl::Program> program_;
    std::shared_ptr<const Shader> shader_;
    /// The sorted identifiers of the source, to tell a misspelled argument from an unused one.
    std::shared_ptr<const std::vector<std::string>> identifiers_;
    /// Which argument went to each variable in the last launch. The next mostly has the same names.
    std::shared_ptr<Matching> matching_;
    bool rounds_doubles_;
    bool emulates_doubles_;
};

}  // namespace runnel
