#pragma once

#include <string>
#include <vector>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

// Looking things up in lists whose entries have a `name`.

namespace runnel {

template <typename Items>
std::vector<std::string> names_of(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.name);
    return names;
}

inline std::vector<std::string> concatenated(std::vector<std::string> first,
                                             const std::vector<std::string>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

template <typename Items>
auto find_named(Items& items, std::string_view name) -> decltype(&items.front()) {
    for (auto& item : items) {
        if (item.name == name) return &item;
    }
    return nullptr;
}

/// A message such as "unknown param 'rat'; did you mean 'rate'?"
inline std::string unknown(std::string_view what, std::string_view name,
                           const std::vector<std::string>& known) {
    return format_text("unknown {} '{}'; {}", what, name, suggest(name, known));
}

template <typename Items>
auto& require_named(Items& items, std::string_view name, std::string_view what) {
    auto* item = find_named(items, name);
    if (item == nullptr) throw InputError(unknown(what, name, names_of(items)));
    return *item;
}

}  // namespace runnel
