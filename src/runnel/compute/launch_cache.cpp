#include "runnel/compute/launch_cache.hpp"

namespace runnel {
namespace {

/// A loop whose slices or numbers change adds a launch in each pass.
constexpr size_t max_kept_launches = 256;

/// Lets go of the arguments' arrays when it ends. One that stayed would count as shared, and would
/// not return to the pool.
struct ArrayRelease {
    Arguments& arguments;

    ~ArrayRelease() {
        for (Argument& argument : arguments) {
            if (auto* use = std::get_if<ArrayUse>(&argument.value))
                const Array released = std::move(use->array);
        }
    }
};

}  // namespace

void LaunchCache::keep(std::string key, const Kernel& kernel, Arguments arguments, int64_t groups,
                       const Cost& cost) {
    if (launches_.size() >= max_kept_launches) launches_.clear();
    Launch launch{kernel, std::move(arguments), groups, cost};
    const ArrayRelease release{
        launches_.insert_or_assign(std::move(key), std::move(launch)).first->second.arguments};
}

std::optional<Cost> LaunchCache::repeat(const std::string& key, std::span<const Array> inputs,
                                        const Array& result) {
    const auto found = launches_.find(key);
    if (found == launches_.end()) return std::nullopt;
    Launch& launch = found->second;
    const ArrayRelease release{launch.arguments};
    auto input = inputs.begin();
    for (Argument& argument : launch.arguments) {
        if (auto* use = std::get_if<ArrayUse>(&argument.value))
            use->array = input != inputs.end() ? *input++ : result;
    }
    launch.kernel.dispatch_linear(launch.groups, launch.arguments);
    return launch.cost;
}

}  // namespace runnel
