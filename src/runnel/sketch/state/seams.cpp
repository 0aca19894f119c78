#include "runnel/sketch/state/seams.hpp"

#include <utility>

namespace runnel {
namespace {

/// Messages start at multiples of this, so that kernels can move them as vectors.
constexpr int64_t message_alignment = 16;

int64_t bytes_of_rows(const FieldLayout& field, int64_t rows) {
    return rows * field.grid.row_cells() * field.cell_bytes();
}

}  // namespace

void Seams::Mailbox::make_room(Device& device, int64_t bytes, gl::Buffer::Place place) {
    used = 0;
    if (bytes <= (on_device ? on_device->bytes() : 0)) return;
    const auto buffer = std::make_shared<gl::Buffer>(device.engine().context(), bytes, place);
    on_device = Storage::array(DType::uint32, {bytes / 4}, buffer);
    if (buffer->mapped() == nullptr) on_host.resize(bytes);
}

std::span<std::byte> Seams::Mailbox::bytes() {
    if (!on_host.empty()) return on_host;
    return {buffer_of(on_device.value()).mapped(), static_cast<size_t>(on_device.value().bytes())};
}

std::span<std::byte> Seams::Mailbox::take(int64_t size) {
    return bytes().subspan(std::exchange(used, used + round_up(size, message_alignment)), size);
}

Seams::Key Seams::key_of(const KernelPlan& kernel, const FieldLayout& field) {
    const HaloPlan& plan = kernel.seams;
    return {field.number, plan.depth, plan.block_rows, plan.items.at(field.name)};
}

void Seams::pack(const KernelPlan& kernel, const std::deque<Field>& fields) {
    const HaloPlan& plan = kernel.seams;
    const auto room_for = [&](const std::vector<RowMove>& moves) {
        int64_t bytes = 0;
        for (const FieldLayout& field : kernel.inputs) {
            if (!plan.items.contains(field.name)) continue;
            for (const RowMove& move : moves)
                bytes += round_up(plan.message_bytes(field, move), message_alignment);
        }
        return bytes;
    };
    // A download would wait for the inner rows, so kernels store messages in the host's memory. An
    // upload need not wait, and takes no time from the kernels.
    using Place = gl::Buffer::Place;
    const bool pins = device_->engine().capabilities().features.pins_memory;
    outbox_.make_room(*device_, room_for(plan.sent), pins ? Place::host : Place::device);
    inbox_.make_room(*device_, room_for(plan.received), Place::device);
    sends_.clear();
    receives_.clear();
    arrivals_.clear();

    for (const FieldLayout& layout : kernel.inputs) {
        if (!plan.items.contains(layout.name)) continue;
        const Field& field = fields[layout.number];
        const Key key = key_of(kernel, layout);
        if (!seams_.contains(key)) {
            const int64_t words = ceil_div(bytes_of_rows(layout, plan.seam_rows), 4);
            seams_.emplace(key, Seam{device_->allocate(DType::uint32, {words})});
        }
        Seam& seam = seams_.at(key);
        if (std::exchange(seam.version, field.version) == field.version) continue;
        const auto own = [&](const RowMove& move) {
            return RowsAt{*field.stored().memory, field.place_of_row(field.stored(), move.row)};
        };
        const std::array<ItemSet, 2>& items = plan.items.at(layout.name);
        const auto in_seam = [&](const RowMove& move) {
            return RowsAt{seam.rows, bytes_of_rows(layout, move.seam_row)};
        };
        std::vector<RowCopy> copies;
        for (const RowMove& move : plan.sent) {
            const int64_t bytes = plan.message_bytes(layout, move);
            if (bytes == 0) continue;
            copies.push_back({own(move), outbox_.next_place(), move.count, items.at(move.side)});
            sends_.push_back({move.rank, outbox_.take(bytes)});
        }
        for (const RowMove& move : plan.copied)
            copies.push_back({own(move), in_seam(move), move.count, all_items(layout.type)});
        copy_rows(*device_, layout, copies);

        std::vector<RowCopy>& arriving =
            arrivals_.emplace_back(&layout, std::vector<RowCopy>{}).second;
        for (const RowMove& move : plan.received) {
            const int64_t bytes = plan.message_bytes(layout, move);
            if (bytes == 0) continue;
            arriving.push_back(
                {inbox_.next_place(), in_seam(move), move.count, items.at(move.side)});
            receives_.push_back({move.rank, inbox_.take(bytes)});
        }
    }
}

void Seams::mark_packed() {
    if (sends_.empty() && receives_.empty()) return;
    if (!outbox_.on_host.empty())
        buffer_of(outbox_.on_device.value()).read(0, outbox_.bytes().first(outbox_.used));
    // This also lies after the last exchange's reads of the inbox.
    packed_ = device_->engine().context()->place_milestone();
}

void Seams::trade(Communicator* ranks) {
    if (sends_.empty() && receives_.empty()) return;
    device_->engine().flush();
    device_->engine().context()->finish(std::exchange(packed_, {}));
    ranks->exchange(sends_, receives_);
    if (!inbox_.on_host.empty())
        buffer_of(inbox_.on_device.value()).write(0, inbox_.bytes().first(inbox_.used));
}

void Seams::unpack() {
    for (const auto& [field, copies] : std::exchange(arrivals_, {}))
        copy_rows(*device_, *field, copies);
}

void Seams::warm(const KernelPlan& kernel, const std::deque<Field>& fields) {
    std::map<Key, int64_t> versions;
    for (const FieldLayout& field : kernel.inputs) {
        if (!kernel.seams.items.contains(field.name)) continue;
        const auto seam = seams_.find(key_of(kernel, field));
        versions[key_of(kernel, field)] =
            seam == seams_.end() ? Seam::never_filled : seam->second.version;
    }
    if (std::ranges::all_of(versions,
                            [&](const auto& entry) { return seams_.contains(entry.first); }))
        return;
    pack(kernel, fields);
    unpack();
    for (const auto& [key, version] : versions) seams_.at(key).version = version;
}

ArrayUse Seams::rows_of(const KernelPlan& kernel, const FieldLayout& field, IndexRange rows) const {
    const int64_t first = bytes_of_rows(field, rows.first) / 4;
    return {seams_.at(key_of(kernel, field)).rows, false, first,
            ceil_div(bytes_of_rows(field, rows.end()), 4) - first, false};
}

}  // namespace runnel
