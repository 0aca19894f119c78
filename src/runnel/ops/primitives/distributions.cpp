#include "runnel/ops/primitives/distributions.hpp"

#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/primitives/random_kernel.hpp"

namespace runnel {
namespace {

std::optional<long double> plain_value(const Expr& parameter) {
    if (!parameter.node()->is_number()) return std::nullopt;
    return parameter.node()->number.real();
}

/// An int64 or a uint64, in two's complement.
uint64_t integer_bits(long double value) {
    return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value))
                     : static_cast<uint64_t>(value);
}

/// Runs a sampler that includes random_parameters.glsl.
class DistributionKernel {
public:
    /// `rule` is the message for a bad parameter.
    DistributionKernel(Device& device, const std::string& file, const Shape& shape,
                       const RandomOptions& options, std::string rule)
        : kernel(random_kernel(device, file, options)),
          device_(device),
          shape_(shape),
          rule_(std::move(rule)) {}

    /// Adds a parameter as a real or as the bits of a uint64. A number must be from `least` to
    /// `most`, or NaN if `allows_nan`; the shader checks an array.
    void add(const std::string& name, const Expr& value, DType dtype, long double least,
             long double most, bool allows_nan = false) {
        if (is_complex(value.dtype())) throw_error<TypeError>("{}, and not complex", rule_);
        const std::optional<long double> number = plain_value(value);
        parameters_.push_back(
            {{"NAME", name}, {"TYPE", glsl_type(dtype)}, {"STORED", flag(!number)}});
        key_ += flag(!number);
        if (!number) return add_array(name, value, dtype);
        if (std::isnan(*number) ? !allows_nan : *number < least || *number > most)
            throw_input_error("{}, not {}", rule_, describe_number(*number));
        kernel.set(name + "_value", is_inexact(dtype) ? static_cast<double>(*number)
                                                      : words_of(integer_bits(*number)));
    }

    Array run(DType dtype, int64_t work) {
        return kernel.lists(key_,
                            [this] {
                                return Lists{{"PARAMETER", parameters_}};
                            })
            .each(dtype, shape_, work);
    }

    ArrayKernel kernel;

private:
    void add_array(const std::string& name, const Expr& value, DType dtype) {
        const bool is_single = element_count(value.shape()) == 1;
        const Shape& shape = is_single ? value.shape() : shape_;
        std::optional<Array> stored =
            value.dtype() == dtype && value.shape() == shape ? value.dense() : std::nullopt;
        if (!stored) {
            stored = device_.engine().allocate_pooled(dtype, shape);
            assign(device_, {*stored, View::dense(shape)}, value);
        }
        kernel.stream(name, *stored).set(name + "_step", is_single ? 0 : 1).alarm(rule_);
    }

    Device& device_;
    const Shape& shape_;
    std::string rule_;
    std::vector<Slots> parameters_;
    std::string key_;
};

/// A sampler's work for one element, in loads, if it takes several logarithms of doubles.
constexpr int64_t rejection_work = 128;

Array gamma_variates(Device& device, const Shape& shape, const Expr& alpha,
                     const RandomOptions& options, bool logarithm) {
    DistributionKernel sampler(device, "random_gamma.glsl", shape, options,
                               "gamma: the shape must be at least 0");
    const DType dtype = options.dtype;
    if (kind_of(dtype) != DTypeKind::real)
        throw_error<TypeError>("gamma: it gives float32 or float64, not {}", name_of(dtype));
    sampler.kernel.slot("LOGARITHM", flag(logarithm)).slot("DOUBLE", flag(dtype == DType::float64));
    sampler.add("alpha", alpha, dtype, 0, HUGE_VALL, true);
    return sampler.run(dtype, rejection_work);
}

}  // namespace

Array random_integers(Device& device, const Shape& shape, const Expr& low, const Expr& high,
                      const RandomOptions& options) {
    const DType dtype = options.dtype;
    if (is_inexact(dtype) || is_inexact(low.dtype()) || is_inexact(high.dtype()))
        throw_error<TypeError>("integers: the result and both ends must be integers");
    const long double values = dtype == DType::boolean ? 2 : std::exp2l(8.0L * size_of(dtype));
    const long double least = kind_of(dtype) == DTypeKind::signed_integer ? -values / 2 : 0;
    const long double most = least + values - 1;
    DistributionKernel sampler(
        device, "random_integers.glsl", shape, options,
        format_text("integers: the ends must be in order, and fit {}", name_of(dtype)));
    sampler.kernel.set("least", words_of(integer_bits(least)))
        .set("widest_span", words_of(integer_bits(values - 1)));
    sampler.add("low", low, DType::uint64, least, most);
    sampler.add("high", high, DType::uint64, plain_value(low).value_or(least), most);
    return sampler.run(dtype, 8);
}

Array random_gamma(Device& device, const Shape& shape, const Expr& alpha,
                   const RandomOptions& options) {
    return gamma_variates(device, shape, alpha, options, false);
}

Array random_log_gamma(Device& device, const Shape& shape, const Expr& alpha,
                       const RandomOptions& options) {
    return gamma_variates(device, shape, alpha, options, true);
}

Array random_poisson(Device& device, const Shape& shape, const Expr& mean,
                     const RandomOptions& options) {
    // With a larger mean, a count might not fit int64.
    constexpr double max_mean = 9.2e18;
    DistributionKernel sampler(device, "random_counts.glsl", shape, options,
                               "poisson: the mean must be from 0 to 9.2e18");
    sampler.kernel.slot("BINOMIAL", flag(false)).set("max_mean", max_mean);
    sampler.add("mean", mean, DType::float64, 0, max_mean);
    return sampler.run(DType::int64, rejection_work);
}

Array random_binomial(Device& device, const Shape& shape, const Expr& trials, const Expr& chance,
                      const RandomOptions& options) {
    if (is_inexact(trials.dtype())) throw_error<TypeError>("binomial: n must be an integer");
    DistributionKernel sampler(device, "random_counts.glsl", shape, options,
                               "binomial: n must be from 0 to 2^63 - 1, and p from 0 to 1");
    sampler.kernel.slot("BINOMIAL", flag(true));
    sampler.add("trials", trials, DType::uint64, 0, INT64_MAX);
    sampler.add("chance", chance, DType::float64, 0, 1);
    return sampler.run(DType::int64, rejection_work);
}

}  // namespace runnel
