#include "cli/console.hpp"
#include "cli/results.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/ops/expr/expression.hpp"

namespace runnel::cli {

void eval_command(const EvalRequest& request, const SharedOptions& shared) {
    if (request.output) check_output(*request.output);
    Device device({.choice = shared.device});
    std::map<std::string, Array> arrays;
    bool has_16_bit_picture = false;
    for (const auto& [name, file] : request.inputs) {
        const LoadedArray loaded = load_array(file, {.dtype = request.dtype});
        for (const std::string& text : loaded.notes) note(text);
        has_16_bit_picture |= loaded.is_16_bit_picture;
        arrays.emplace(name, upload(device, loaded.array));
    }
    const Expr expression = parse_expression(request.expression, arrays);
    if (request.output) check_output(*request.output, expression.dtype(), expression.shape());
    if (!request.output && !expression.shape().empty())
        throw_input_error("the result is {}; --out FILE saves it", describe(expression.shape()));
    device.finish();

    const Stopwatch stopwatch;
    Result result{
        "result", evaluate(device, expression, shared.backend_or_auto()), {}, has_16_bit_picture};
    device.finish();
    if (request.output) result.files.push_back(with_array_name(*request.output, result.name));
    report_results(device, "eval", shared.backend == Backend::fragment ? "fragment" : "compute",
                   stopwatch.seconds(), {result}, shared);
}

}  // namespace runnel::cli
