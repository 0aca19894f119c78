#pragma once

#include <algorithm>
#include <optional>

#include "runnel/ops/expr/expression.hpp"

namespace runnel {

using Node = std::shared_ptr<ExprNode>;

/// The files of shaders/ops/expr that a node's GLSL needs beside arithmetic.glsl, one bit each.
namespace glsl_library {
constexpr unsigned int64 = 1;
constexpr unsigned real = 2;
constexpr unsigned complex = 4;
}  // namespace glsl_library

/// One value in the graph of an expression. What it stands for never changes, but
/// `compute_in_place` may turn it into an array that holds that value.
struct ExprNode {
    enum class Opcode : uint8_t {
        /// The elements of `array`.
        array,
        /// The elements that `view` picks from the first argument's bytes, read as `dtype`.
        view,
        /// The positions that `view` gives, as int32. Nothing is loaded.
        positions,
        number,
        /// `pattern`, applied to the arguments, which broadcast.
        function,
        /// The first argument's bytes, read as `dtype` at the int32 positions of the second.
        gather,
    };

    Opcode opcode = Opcode::function;
    DType dtype = DType::float64;
    /// The value comes only from plain numbers, so its dtype tells just its kind, as in NumPy.
    bool weak = false;
    Shape shape;

    std::optional<Array> array;
    View view;
    Number number;
    /// The node's GLSL, in which {0}, {1} and {2} stand for the arguments.
    std::string pattern;
    std::vector<Node> arguments;
    /// The longest chain of arguments below the node, when `count_depth` last ran.
    int depth = 0;
    /// A rough count of the instructions of a long function, and 0 for any other node.
    int cost = 0;
    unsigned libraries = 0;
    /// The error message, if the pattern calls `raise_alarm()`.
    std::string_view alarm;
    /// Identifies the place in the user's program that made the node; 0 if that is not known.
    uint64_t call_site = 0;

    void count_depth() {
        depth = 0;
        for (const Node& argument : arguments) depth = std::max(depth, argument->depth + 1);
    }
    bool is_number() const { return opcode == Opcode::number; }
    bool is_array() const { return opcode == Opcode::array; }
    /// True if the first argument is read from memory, and so cannot be fused.
    bool has_base() const { return opcode == Opcode::view || opcode == Opcode::gather; }
};

/// A zero that the compiler cannot see. Even under `precise`, drivers turn `0 - y` into `-y`, and
/// the sign of a zero picks the side of a branch cut.
constexpr const char* hidden_zero_glsl = "uintBitsToFloat(rn_zero)";

/// A function node. The message of an error in the shapes starts with `function`.
Node function_node(std::string_view function, std::string pattern, std::vector<Node> arguments,
                   DType dtype);
Node number_node(Number number, DType dtype, bool weak);
Node view_node(Node base, View view, DType dtype);
Node gather_node(Node base, const Expr& positions, DType dtype);
/// Like `cast`, but a plain number stays one.
Node converted(const Node& node, DType dtype);
/// Wraps the GLSL of an integer so that it overflows as an element of `dtype` does.
std::string wrapped_glsl(const std::string& value, DType dtype);

/// The places that these integers name along an axis, as int32. Negative ones count from the back,
/// and one out of range makes the next wait for the device throw a RunError.
Expr checked_indices(const Expr& indices, int64_t length);

/// Evaluates the node and makes it that array, so that all who share the node share the result.
void compute_in_place(Device& device, const Node& node);

/// The names that `call` accepts.
std::vector<std::string> function_names();

}  // namespace runnel
