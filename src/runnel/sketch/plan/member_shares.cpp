#include "runnel/sketch/plan/member_shares.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <queue>
#include <tuple>

namespace runnel {
namespace {

/// A batch is this part of what the rank could expect of the members that are left, so it may take
/// three times as long as expected and keep nobody waiting.
constexpr double batch_part = 1.0 / 3;
/// A rank's first batches are small, until it has shown its speed.
constexpr int64_t batch_growth = 4;
/// Below these parts of the best speed, a rank leaves the last members to others, and gets none
/// that it would have to keep.
constexpr double slow_taker = 0.5;
constexpr double very_slow_taker = 0.05;

double best_speed_of(const std::vector<MemberTaker>& ranks) {
    return std::ranges::max(ranks, {}, &MemberTaker::speed).speed;
}

}  // namespace

std::vector<IndexRange> deal_members(const std::vector<MemberTaker>& ranks, int64_t members) {
    std::vector<IndexRange> slabs(ranks.size());
    // Each member goes to the rank that has room, and would finish it first.
    const auto offer_of = [&](size_t rank) {
        const auto count = static_cast<double>(slabs[rank].count + 1);
        const auto [speed, room] = ranks[rank];
        return std::tuple(slabs[rank].count >= room, speed > 0 ? count / speed : HUGE_VAL, rank);
    };
    using Offer = std::tuple<bool, double, size_t>;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
    for (size_t rank = 0; rank < ranks.size(); ++rank) offers.push(offer_of(rank));
    for (int64_t member = 0; member < members; ++member) {
        const size_t rank = std::get<2>(offers.top());
        offers.pop();
        ++slabs[rank].count;
        offers.push(offer_of(rank));
    }
    for (size_t rank = 1; rank < slabs.size(); ++rank) slabs[rank].first = slabs[rank - 1].end();
    return slabs;
}

std::vector<IndexRange> deal_members_warily(std::vector<MemberTaker> ranks, int64_t members) {
    const double best = best_speed_of(ranks);
    for (MemberTaker& rank : ranks) {
        if (rank.speed < very_slow_taker * best) rank.speed = 0;
    }
    return deal_members(ranks, members);
}

BatchSizes::BatchSizes(const std::vector<MemberTaker>& ranks, int rank, int64_t members,
                       int64_t filling)
    : members_(members), room_(std::max<int64_t>(1, ranks.at(rank).room - 1)) {
    double all = 0;
    for (const MemberTaker& each : ranks) all += each.speed;
    share_ = ranks[rank].speed / all;
    is_slow_ = ranks[rank].speed < slow_taker * best_speed_of(ranks);
    const auto fair = static_cast<int64_t>(std::ceil(share_ * static_cast<double>(members)));
    smallest_ = std::max<int64_t>(1, std::min(filling, fair));
}

int64_t BatchSizes::next(int64_t taken) {
    if (taken >= members_) return 0;
    const double shown = own_ == 0 ? 1 : static_cast<double>(own_) / static_cast<double>(taken);
    const auto wanted = static_cast<int64_t>(batch_part * std::min(share_, shown) *
                                             static_cast<double>(members_ - taken));
    if (is_slow_ && wanted == 0) return 0;
    // Each new size may need its own kernels, so there are few.
    const auto multiple = static_cast<uint64_t>(
        std::max<int64_t>(1, std::min(wanted, batch_growth * own_) / smallest_));
    const int64_t size =
        std::min(room_, smallest_ * static_cast<int64_t>(std::bit_floor(multiple)));
    own_ += size;
    return size;
}

}  // namespace runnel
