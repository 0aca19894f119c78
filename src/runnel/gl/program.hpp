#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "runnel/core/error.hpp"
#include "runnel/gl/context.hpp"
#include "runnel/glsl/pipeline.hpp"

namespace runnel::gl {

enum class Scalar { float32, float64, int32, uint32, boolean, unsupported };

/// A uniform, storage array or sampler of a linked program.
struct Variable {
    enum class Kind { uniform, storage, sampler, image };

    std::string name;
    Kind kind;
    Scalar scalar;
    int components;
    /// The uniform's location, the block's binding point or the sampler's unit.
    int slot;
    /// Bytes between the elements of a storage array.
    int stride = 0;
    /// The bits of the doubles that a uniform was last set from. The program keeps that value.
    mutable std::optional<std::array<uint64_t, 4>> last_value;
};

/// A failed compile or link. The message is the driver's log, unedited.
class CompileError : public InputError {
public:
    using InputError::InputError;
};

class Program {
public:
    /// A fragment shader is linked with `vertex_source`; a compute shader ignores it.
    static Program compile(const std::shared_ptr<Context>& context, Stage stage,
                           const std::string& source, const std::string& vertex_source);
    /// Loads what `binary()` returned. Returns nothing if the driver no longer accepts it.
    static std::optional<Program> load(const std::shared_ptr<Context>& context,
                                       std::string_view binary);

    /// The driver's compiled form of the program; empty if it offers none.
    std::string binary() const;
    /// True if the compiled code shows the fault of `Quirks::double_arrays_round`.
    bool rounds_doubles() const;
    /// The threads of a compute shader's group along each axis.
    std::array<int, 3> group_size() const;
    /// The variables that the compiler kept. A storage block goes by the name of its array.
    const std::vector<Variable>& variables() const { return variables_; }
    const Handle& handle() const { return handle_; }

private:
    explicit Program(const std::shared_ptr<Context>& context);
    bool linked() const;
    void find_uniforms();
    void find_storage();

    Handle handle_;
    std::vector<Variable> variables_;
};

}  // namespace runnel::gl
