#pragma once

#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {

/// This limit on a kernel's nodes bounds its uniforms and its compile time.
constexpr size_t max_fused_nodes = 160;

/// An expression as the statements of ops/expr/fused.glsl. They depend only on the graph's shape
/// and dtypes: numbers, lengths, offsets and strides are uniforms.
class FusedCode : public std::enable_shared_from_this<FusedCode> {
public:
    /// A view that the code reads, broadcast to the expression's shape.
    struct Read {
        View view;
        /// The place of its array in `arrays`, or -1 if only its positions are used.
        int array;
    };

    FusedCode(const Device& device, Node root);

    /// The code of an equal expression that one kernel can hold, beside `other_arrays` of its own.
    /// Parts of the expression are evaluated until the rest fits.
    static std::shared_ptr<FusedCode> fitted(Device& device, const Node& root, int other_arrays,
                                             Backend backend = Backend::compute);

    /// The arrays, of which one that exceeds a storage block is listed once for each use.
    const std::vector<Array>& arrays() const { return arrays_; }
    const std::vector<Read>& reads() const { return reads_; }
    /// The name under which the kernel must be given `arrays()[index]`.
    static std::string array_name(size_t index) { return "rn_in" + std::to_string(index); }
    /// True if it reads this array's memory anywhere in `view` but at the element being written.
    bool conflicts_with(const Array& target, const View& view) const;
    /// An estimate of one element's work, for `ArrayKernel`.
    int64_t work() const;
    /// Identifies the assignment of this code to a view of `target`, but for the arrays' memory.
    std::string launch_key(const Array& target, const View& view) const;

    /// Gives the kernel `NAME_at(index)` over `shape`. `views` has a view of that shape for each
    /// read, and then perhaps one of the result, for ops/expr/assign.glsl's `place()`.
    void add_to(ArrayKernel& kernel, const std::string& name, const Shape& shape,
                const std::vector<View>& views) const;

private:
    struct Step {
        const ExprNode* node;
        /// Earlier steps.
        std::array<int, 3> arguments{};
        int read = -1;
        int array = -1;
    };

    int add_step(const Node& node);
    int add_array(const Array& array);
    bool fits(int other_arrays) const;
    void append_form(std::string& key) const;
    Lists lists(size_t rank, bool has_target) const;
    std::string value_of(const Step& step, size_t rank) const;
    static Node fitted_copy(Device& device, const Node& node, int other_arrays, Backend backend,
                            std::map<const ExprNode*, Node>& copies);

    const Device& device_;
    Node root_;
    std::vector<Step> steps_;
    std::vector<Array> arrays_;
    std::vector<Read> reads_;
    /// False if the graph is too large, or has a view of something that is not yet an array.
    bool is_complete_ = true;
};

}  // namespace runnel
