#pragma once

#include "bench/bench.hpp"
#include "bench/problem.hpp"
#include "runnel/registry/registry.hpp"

namespace runnel::bench {

/// Any array's elements as doubles; a complex one takes two places.
class Numbers {
public:
    explicit Numbers(HostArray array) : array_(std::move(array)) {}

    double operator[](int64_t index) const;
    int64_t size() const { return array_.size(); }
    const Shape& shape() const { return array_.shape(); }
    bool is_complex() const { return array_.dtype() == DType::complex64; }

private:
    HostArray array_;
};

/// How one op is timed: its inputs for a size, and the check of its results on the host.
struct OpCase {
    using Arrays = const std::vector<Numbers>&;

    std::string name;
    /// In the help, after the op's name.
    std::string subject;
    /// The size is a side of so many axes.
    int axes = 1;
    std::function<std::vector<HostArray>(const Device&, int64_t size)> inputs;
    std::function<void(Arrays inputs, Arrays results, Comparison&)> compare;
    OptionValues options;
    /// Without it, the op of this name.
    std::string op;
    /// On a GPU, if not the usual for its axes.
    int64_t size = 0;

    const std::string& op_name() const { return op.empty() ? name : op; }
};

std::vector<OpCase> array_cases();
std::vector<OpCase> signal_cases();

/// Adds a benchmark for each case.
std::vector<Benchmark> with_op_benchmarks(std::vector<Benchmark> others);

/// What the "eval" case works out.
constexpr const char* eight_operations = "(a * b + c) * a - abs(b) * 2 + sin(c)";

}  // namespace runnel::bench
