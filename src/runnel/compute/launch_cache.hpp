#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "runnel/compute/kernel.hpp"
#include "runnel/compute/launch_budget.hpp"

namespace runnel {

/// Recent dispatches with their arguments, to be repeated on other arrays. On small arrays, working
/// out a launch takes the host several times longer than making it. The cache holds no array.
class LaunchCache {
public:
    /// `key` must identify everything about the launch but the memory of its arrays.
    void keep(std::string key, const Kernel& kernel, Arguments arguments, int64_t groups,
              const Cost& cost);
    /// Dispatches the launch that is kept under `key`, if there is one, and returns its cost. Its
    /// arrays are replaced in order by the inputs and then the result.
    std::optional<Cost> repeat(const std::string& key, std::span<const Array> inputs,
                               const Array& result);

private:
    struct Launch {
        Kernel kernel;
        Arguments arguments;
        int64_t groups;
        Cost cost;
    };

    std::unordered_map<std::string, Launch> launches_;
};

}  // namespace runnel
