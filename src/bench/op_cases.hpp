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
    bool is_complex() const { return runnel::is_complex(array_.dtype()); }

private:
    HostArray array_;
};

/// How one op is timed: its inputs for a size, and the check of its results on the host.
struct OpCase {
    using Arrays = const std::vector<Numbers>&;

    std::string name;
    /// The words after the op's name in the benchmark's description.
    std::string subject;
    /// The benchmark's size is the side of an array with this many axes.
    int axes = 1;
    std::function<std::vector<HostArray>(const Device&, int64_t size)> inputs;
    std::function<void(Arrays inputs, Arrays results, Comparison&)> compare;
    OptionValues options;
    /// The op to run, if that is not `name`.
    std::string op;
    /// The default size on a GPU; 0 chooses it by `axes`.
    int64_t size = 0;

    const std::string& op_name() const { return op.empty() ? name : op; }
};

std::vector<OpCase> array_cases();
std::vector<OpCase> factor_cases();
std::vector<OpCase> grid_cases();
std::vector<OpCase> signal_cases();
std::vector<OpCase> spectral_cases();

/// Adds a benchmark for each case.
std::vector<Benchmark> with_op_benchmarks(std::vector<Benchmark> others);

/// The expression of the "eval" case.
constexpr const char* eight_operations = "(a * b + c) * a - abs(b) * 2 + sin(c)";

}  // namespace runnel::bench
