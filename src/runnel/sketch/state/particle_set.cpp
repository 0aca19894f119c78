#include "runnel/sketch/state/particle_set.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runnel/compute/transfer.hpp"
#include "runnel/sketch/state/particle_records.hpp"

namespace runnel {
namespace {

/// Overwrites some rows. The memory changes in place only if nothing else holds it.
void replace_rows(Device& device, Field& field, const Array& rows, const Columns& records) {
    // A field that is frozen keeps its values, but each must stay with its particle.
    const bool was_frozen = std::exchange(field.frozen, false);
    const Array old = field.values().as_words();
    if (!field.is_half()) field.write_over(field);
    const Array draft = field.draft().as_words();
    if (!draft.shares_memory_with(old)) copy_elements(device, old, 0, draft, 0, old.size());
    const int words = field.type().words();
    copy_columns(device, records, {draft, words, 0, rows}, rows.size(), words);
    field.swap();
    field.frozen = was_frozen;
}

}  // namespace

ParticleSet::ParticleSet(Device& device, Communicator& ranks, std::vector<Field*> fields)
    : device_(&device),
      ranks_(&ranks),
      fields_(std::move(fields)),
      ids_(device, {.name = "rn_ids", .type = {"int", DType::int32}}, fields_.front()->grid(),
           false, {.partition = fields_.front()->partition()}) {
    number_rows();
}

bool ParticleSet::has(const Field& field) const {
    return std::ranges::count(fields_, &field) > 0;
}

void ParticleSet::number_rows() {
    const IndexRange own = ids_.partition().own;
    HostArray ids(DType::int32, {own.count});
    const std::span<int32_t> values = ids.values<int32_t>();
    std::iota(values.begin(), values.end(), static_cast<int32_t>(own.first));
    ids_.upload(ids);
    home_version_ = ids_.version;
}

void ParticleSet::migrate(const ParticleTrade& trade, const Array& by_slice) {
    if (trade.total == 0) return;
    std::vector<Field*> moved = fields_;
    moved.push_back(&ids_);
    const Array rows = rows_sent(*device_, trade, by_slice);
    if (rows.size() == 0) {
        // Seams count on a field's version to change on all ranks alike.
        for (Field* field : moved) ++field->version;
        return;
    }
    int words = 0;
    for (const Field* field : moved) words += field->type().words();
    Columns records{device_->engine().allocate_pooled(DType::uint32, {rows.size() * words}), words};
    for (const Field* field : moved) {
        copy_columns(*device_, columns_of(*field, rows), records, rows.size(),
                     field->type().words());
        records.first += field->type().words();
    }
    trade_records(*device_, *ranks_, trade, words, records.words, records.words, 0);
    records.first = 0;
    for (Field* field : moved) {
        replace_rows(*device_, *field, rows, records);
        records.first += field->type().words();
    }
}

ParticleSet::WayHome ParticleSet::find_way_home() const {
    const Partition& partition = ids_.partition();
    const HostArray ids = ids_.download();
    WayHome way{std::vector<std::vector<int32_t>>(ranks_->size())};
    std::vector<std::vector<int32_t>> places(ranks_->size());
    int32_t row = 0;
    for (const int32_t id : ids.values<int32_t>()) {
        const int owner = partition.owner_of(id);
        way.sent_rows[owner].push_back(row++);
        places[owner].push_back(static_cast<int32_t>(id - partition.slabs->at(owner).first));
    }
    std::vector<Communicator::Bytes> messages;
    std::ranges::transform(places, std::back_inserter(messages), message_of<int32_t>);
    for (const Communicator::Bytes& message : ranks_->all_to_all(messages))
        std::ranges::copy(values_in<int32_t>(message), std::back_inserter(way.places));
    return way;
}

HostArray ParticleSet::carry_home(const WayHome& way, const Field& field) const {
    HostArray values = field.download();
    const int64_t bytes = field.type().bytes();
    const auto row_at = [&](int64_t row) { return values.bytes().begin() + row * bytes; };
    std::vector<Communicator::Bytes> messages;
    for (const std::vector<int32_t>& rows : way.sent_rows) {
        auto end = messages.emplace_back(rows.size() * bytes).begin();
        for (const int32_t row : rows) end = std::copy_n(row_at(row), bytes, end);
    }
    auto place = way.places.begin();
    for (const Communicator::Bytes& message : ranks_->all_to_all(messages)) {
        for (auto row = message.begin(); row != message.end(); row += bytes)
            std::copy_n(row, bytes, row_at(*place++));
    }
    return values;
}

void ParticleSet::send_home() {
    if (is_at_home()) return;
    const WayHome way = find_way_home();
    for (Field* field : fields_) field->upload(carry_home(way, *field));
    number_rows();
}

HostArray ParticleSet::download_at_home(const Field& field) const {
    return is_at_home() ? field.download() : carry_home(find_way_home(), field);
}

}  // namespace runnel
