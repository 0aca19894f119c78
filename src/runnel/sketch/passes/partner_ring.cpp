#include "runnel/sketch/passes/partner_ring.hpp"

#include <algorithm>

#include "runnel/sketch/state/particle_records.hpp"

namespace runnel {

PartnerRing::PartnerRing(State& state, const BoundPass& pass)
    : state_(state), pass_(pass), record_(pass) {
    if (!pass.partition.is_split()) {
        members_ = {state.ranks->rank()};
        return;
    }
    for (int rank = 0; rank < state.ranks->size(); ++rank) {
        if (pass.partition.slabs->at(rank).count + pass.other_partition.slabs->at(rank).count > 0)
            members_.push_back(rank);
    }
}

Array PartnerRing::new_block(int64_t others) const {
    return state_.device.engine().allocate_pooled(DType::uint32, {others * record_.bound_words});
}

ArrayUse PartnerRing::window(const Array& records, IndexRange others_in_block) const {
    return reads(records).window(others_in_block.first * record_.bound_words,
                                 others_in_block.count * record_.bound_words);
}

void PartnerRing::go_round(const Visit& visit) {
    Communicator& ranks = *state_.ranks;
    const int64_t size = std::ssize(members_);
    const int64_t place = std::ranges::find(members_, ranks.rank()) - members_.begin();
    const auto member_behind = [&](int64_t steps) {
        return members_[(place + size - steps) % size];
    };

    IndexRange others = pass_.other_partition.own;
    Array records = new_block(others.count);
    for (const auto& [name, first] : record_.first_words) {
        const Field& field = state_.field(name);
        if (others.count == 0) break;
        copy_columns(state_.device, columns_of(field), {records, record_.bound_words, first},
                     others.count, field.type().words());
    }
    present_.resize(size > 1 ? records.bytes() : 0);
    if (!present_.empty()) buffer_of(records).read(0, present_);
    visit(others, records);

    for (int64_t turn = 1; turn < size; ++turn) {
        if (place < size) {
            state_.device.engine().flush();
            others = pass_.other_partition.slabs->at(member_behind(turn));
            records = new_block(others.count);
            coming_.resize(records.bytes());
            const Communicator::Send send{member_behind(size - 1), present_};
            const Communicator::Receive receive{member_behind(1), coming_};
            ranks.exchange({&send, present_.empty() ? 0U : 1U},
                           {&receive, coming_.empty() ? 0U : 1U});
            present_.swap(coming_);
            if (!present_.empty()) buffer_of(records).write(0, present_);
        }
        visit(others, records);
    }
}

}  // namespace runnel
