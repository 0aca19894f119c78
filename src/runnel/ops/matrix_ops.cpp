#include "runnel/ops/matrix_ops.hpp"

#include "runnel/ops/matmul.hpp"
#include "runnel/ops/transpose.hpp"

namespace runnel {
namespace {

OpResult run_matmul(Device& device, const std::vector<Array>& inputs, const OptionValues& values,
                    Backend backend) {
    MatmulOptions options{.transpose_a = std::get<bool>(values.at("transpose-a")),
                          .transpose_b = std::get<bool>(values.at("transpose-b")),
                          .alpha = std::get<double>(values.at("alpha")),
                          .beta = std::get<double>(values.at("beta")),
                          .backend = backend};
    if (inputs.size() > 2) options.c = inputs[2];
    const auto [array, form] = matmul(device, inputs[0], inputs[1], options);
    return {{array}, std::string(name_of(form))};
}

OpResult run_transpose(Device& device, const std::vector<Array>& inputs, const OptionValues& values,
                       Backend backend) {
    const auto [array, form] = transpose(
        device, inputs[0], {.batched = std::get<bool>(values.at("batched")), .backend = backend});
    return {{array}, std::string(name_of(form))};
}

}  // namespace

Op matmul_op() {
    return {.name = "matmul",
            .help = "Matrix product: alpha * (a @ b) + beta * c",
            .inputs = {{"a", "A vector, a matrix or a stack of matrices"},
                       {"b", "A vector, a matrix or a stack of matrices"},
                       {"c", "Added to the product, whose shape it has", false}},
            .outputs = {"result"},
            .options = {{"transpose-a", "Swap the last two axes of a", false},
                        {"transpose-b", "Swap the last two axes of b", false},
                        {"alpha", "Scales the product", 1.0},
                        {"beta", "Scales c; with 0, c is not read", 1.0}},
            .run = run_matmul};
}

Op transpose_op() {
    return {.name = "transpose",
            .help = "Reverse the axes of an array",
            .inputs = {{"a", "An array of any shape and dtype"}},
            .outputs = {"result"},
            .options = {{"batched", "Swap only the last two axes", false}},
            .run = run_transpose};
}

}  // namespace runnel
