#include "runnel/cluster/rank_devices.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "runnel/cluster/launcher.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/host_name.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// A comma in brackets belongs to a name, such as "llvmpipe (LLVM 15.0.6, 256 bits)".
std::string entry_of_list(const std::string& choice, int64_t local_rank) {
    std::vector<std::string> entries(1);
    int depth = 0;
    for (const char letter : choice) {
        depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
        if (letter == ',' && depth == 0) {
            entries.emplace_back();
        } else {
            entries.back() += letter;
        }
    }
    return std::string(trim(entries[local_rank % entries.size()]));
}

}  // namespace

std::vector<size_t> deal_cards(const std::vector<std::vector<std::string>>& cards_of_ranks) {
    std::vector<size_t> order(cards_of_ranks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t rank) { return cards_of_ranks[rank].size(); });
    std::map<std::string, int> takers;
    std::vector<size_t> dealt(order.size());
    for (const size_t rank : order) {
        const std::vector<std::string>& cards = cards_of_ranks[rank];
        const auto card = std::ranges::min_element(
            cards, {}, [&](const std::string& name) { return takers[name]; });
        ++takers[*card];
        dealt[rank] = card - cards.begin();
    }
    return dealt;
}

DeviceOptions device_for_rank(Communicator* ranks, DeviceOptions options) {
    if (options.adopt != nullptr) return options;
    if (ranks == nullptr) {
        // A command line that serves eight ranks serves one too.
        if (options.choice.find(',') != std::string::npos && find_launch())
            options.choice = entry_of_list(options.choice, 0);
        return options;
    }
    const int rank = ranks->rank();
    const std::vector<std::string> hosts = gather_texts(*ranks, host_name());
    const int64_t local_rank = std::count(hosts.begin(), hosts.begin() + rank, hosts[rank]);
    const std::vector<UsableCard> usable =
        usable_cards(entry_of_list(options.choice, local_rank), options.strict);

    std::vector<std::string> own;
    own.reserve(usable.size());
    for (const UsableCard& card : usable) own.push_back(hosts[rank] + " " + card.name);
    std::vector<std::vector<std::string>> cards;
    for (const std::string& text : gather_texts(*ranks, format_text("{}", fmt::join(own, "\n")))) {
        const std::vector<std::string_view> lines = split(text, '\n');
        cards.emplace_back(lines.begin(), lines.end());
    }
    const std::vector<size_t> dealt = deal_cards(cards);
    ranks->ranks_on_device = 0;
    for (size_t other = 0; other < cards.size(); ++other) {
        if (cards[other][dealt[other]] == own[dealt[rank]]) ++ranks->ranks_on_device;
    }
    options.choice = std::to_string(usable[dealt[rank]].index);
    return options;
}

}  // namespace runnel
