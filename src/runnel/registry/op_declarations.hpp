#pragma once

#include "runnel/compute/transfer.hpp"
#include "runnel/core/format.hpp"
#include "runnel/registry/registry.hpp"

// The groups of ops that make up the registry, and helpers for declaring them.

namespace runnel {

std::vector<Op> matrix_ops();
std::vector<Op> factor_ops();
std::vector<Op> spectral_ops();
std::vector<Op> reduction_ops();
std::vector<Op> ordering_ops();
std::vector<Op> random_ops();
std::vector<Op> signal_ops();
std::vector<Op> imaging_ops();
std::vector<Op> data_ops();
// Members of `data_ops` that have files of their own.
Op black_scholes_op();
Op monte_carlo_op();
Op align_op();
// A member of `matrix_ops` that has a file of its own.
Op poisson_op();

using OpInputs = const std::vector<Array>&;

inline OpInput vector_input(std::string name, std::string help, bool required = true) {
    return {std::move(name), std::move(help), required, OpInput::Kind::vector};
}

inline OptionSpec flag_option(std::string name, std::string doc) {
    return {std::move(name), std::move(doc), OptionType::boolean, 0.0};
}

inline OptionSpec integer_option(std::string name, std::string doc, int64_t default_value) {
    return {std::move(name), std::move(doc), OptionType::integer,
            static_cast<double>(default_value)};
}

/// The first choice is the default. An enum that `Options::get` reads must have the same order.
inline OptionSpec choice_option(std::string name, std::string doc,
                                std::vector<std::string> choices) {
    return {std::move(name), std::move(doc), OptionType::choice, 0.0, {}, {}, std::move(choices)};
}

/// A choice whose help is just the list: "full, same or valid".
inline OptionSpec choice_option(std::string name, const std::vector<std::string>& choices) {
    return choice_option(
        std::move(name),
        format_text("{} or {}", fmt::join(choices.begin(), choices.end() - 1, ", "),
                    choices.back()),
        choices);
}

inline OptionSpec axis_option(std::string doc = "Along this axis; default: the last") {
    return {"axis", std::move(doc), OptionType::axis};
}

inline OptionSpec seed_option() {
    return {"seed", "Up to 2^64 - 1", OptionType::seed, std::string("0")};
}

inline OpResult result_of(std::vector<Array> arrays, Backend backend = Backend::compute) {
    return {std::move(arrays), backend == Backend::fragment ? "fragment" : "compute"};
}

template <typename Number>
Array scalar_array(Device& device, Number value) {
    return upload(device, HostArray({}, std::vector{value}));
}

}  // namespace runnel
