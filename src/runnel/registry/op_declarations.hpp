#pragma once

#include "runnel/compute/transfer.hpp"
#include "runnel/registry/registry.hpp"

// The families of the registry, and what their declarations share.

namespace runnel {

std::vector<Op> matrix_ops();
std::vector<Op> reduction_ops();
std::vector<Op> ordering_ops();
std::vector<Op> random_ops();
std::vector<Op> signal_ops();
// These two are in solvers/.
std::vector<Op> imaging_ops();
std::vector<Op> data_ops();

using OpInputs = const std::vector<Array>&;

inline OpInput vector_input(std::string name, std::string help, bool required = true) {
    return {std::move(name), std::move(help), required, OpInput::Kind::vector};
}

/// An option of numbers that is not set by default.
inline OpOption list_option(std::string name, std::string help) {
    return {std::move(name), std::move(help), std::vector<double>{}};
}

inline OpResult result_of(std::vector<Array> arrays, Backend backend = Backend::compute) {
    return {std::move(arrays), backend == Backend::fragment ? "fragment" : "compute"};
}

template <typename Number>
Array scalar_array(Device& device, Number value) {
    return upload(device, HostArray({}, std::vector{value}));
}

// Each refuses a value of another form, and names the option.

bool flag_of(const OptionValues& options, const std::string& name);
/// Nothing if it is not set.
std::optional<double> number_of(const OptionValues& options, const std::string& name);
std::vector<int> whole_numbers_of(const OptionValues& options, const std::string& name);
/// Nothing if it is not set.
std::optional<int> whole_number_of(const OptionValues& options, const std::string& name);
/// The position of its text among `choices`.
size_t choice_of(const OptionValues& options, const std::string& name,
                 const std::vector<std::string>& choices);

}  // namespace runnel
