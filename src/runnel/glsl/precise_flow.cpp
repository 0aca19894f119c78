#include "runnel/glsl/precise_flow.hpp"

#include "runnel/core/format.hpp"

namespace runnel {

std::string PreciseFlow::parameter_key(const std::string& function, size_t index) {
    return format_text("{}#{}", function, index);
}

std::string PreciseFlow::target_at(size_t at) const {
    const auto found = mentions_.lower_bound(at);
    return found == mentions_.end() ? "" : found->second;
}

void PreciseFlow::feed(const std::string& value, size_t first, size_t last) {
    sources_[value].ranges.emplace_back(first, last);
}

void PreciseFlow::copy(const std::string& value, const std::string& source) {
    sources_[value].values.push_back(source);
}

std::set<size_t> PreciseFlow::precise_tokens() const {
    std::set<size_t> tokens;
    std::set<std::string> reached;
    std::vector<std::string> waiting(precise_.begin(), precise_.end());
    while (!waiting.empty()) {
        const auto found = sources_.find(waiting.back());
        waiting.pop_back();
        if (found == sources_.end() || !reached.insert(found->first).second) continue;
        const Sources& sources = found->second;
        waiting.insert(waiting.end(), sources.values.begin(), sources.values.end());
        for (const auto& [first, last] : sources.ranges) {
            for (size_t at = first; at <= last; ++at) {
                if (tokens.insert(at).second && mentions_.contains(at))
                    waiting.push_back(mentions_.at(at));
            }
        }
    }
    return tokens;
}

}  // namespace runnel
