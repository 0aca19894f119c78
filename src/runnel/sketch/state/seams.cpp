#include "runnel/sketch/state/seams.hpp"

#include <bit>

namespace runnel {
namespace {

/// Messages start at multiples of this, so that kernels can move them as vectors.
constexpr int64_t message_alignment = 16;

/// Where some rows start. In a field or a seam they have all their items.
struct RowsAt {
    const Array& array;
    int64_t byte = 0;
    bool is_message = false;
};

void move_rows(Device& device, const FieldLayout& field, int64_t rows, ItemSet items,
               const RowsAt& from, const RowsAt& to) {
    constexpr int64_t threads = 256;
    const int item_count = std::popcount(all_items(field.type));
    const bool picks = items != all_items(field.type);
    const int64_t all_bytes = rows * field.grid.row_cells() * field.cell_bytes();
    const int64_t bytes = all_bytes / item_count * std::popcount(items);
    const int64_t run_bytes = picks ? field.grid.size[0] * field.cell_bytes() / item_count : bytes;
    const int64_t sizes = from.byte | to.byte | run_bytes;
    const int64_t unit = sizes % 16 == 0 ? 16 : sizes % 4 == 0 ? 4 : 2;
    const auto bind = [&](const RowsAt& at, bool written) {
        const int64_t words = ceil_div(at.byte % 4 + (at.is_message ? bytes : all_bytes), 4);
        return ArrayUse{at.array.as_words(), written, at.byte / 4, words, false};
    };
    const int64_t units = unit == 2 ? ceil_div(to.byte % 4 + bytes, 4) : bytes / unit;
    device.engine()
        .kernel("sketch/state/move_rows.comp", {{"ELEMENT", unit == 16 ? "uvec4" : "uint"},
                                                {"HALVES", flag(unit == 2)},
                                                {"PICKS", flag(picks)}})
        .dispatch_linear(ceil_div(units, threads),
                         {{"from", bind(from, false)},
                          {"to", bind(to, true)},
                          {"count", bytes / unit},
                          {"run", run_bytes / unit},
                          {"items", item_count},
                          {"picked", std::array{items & UINT32_MAX, items >> 32U}},
                          {"packs", to.is_message},
                          {"skews", std::array{from.byte % 4 / 2, to.byte % 4 / 2}}});
}

int64_t bytes_of_rows(const FieldLayout& field, int64_t rows) {
    return rows * field.grid.row_cells() * field.cell_bytes();
}

}  // namespace

void Seams::Mailbox::make_room(Device& device, int64_t bytes) {
    used = 0;
    if (bytes <= (on_device ? on_device->bytes() : 0)) return;
    Engine& engine = device.engine();
    if (engine.capabilities().features.pins_memory) {
        // Queued kernels may still read the old memory.
        engine.context()->finish();
        on_device = Storage::array(
            DType::uint32, {bytes / 4},
            std::make_shared<gl::Buffer>(engine.context(), bytes, gl::Buffer::OnHost{}));
    } else {
        on_device = device.allocate(DType::uint32, {bytes / 4});
        on_host.resize(bytes);
    }
}

std::span<std::byte> Seams::Mailbox::bytes() {
    if (!on_host.empty()) return on_host;
    return {buffer_of(on_device.value()).mapped(), static_cast<size_t>(on_device.value().bytes())};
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
    outbox_.make_room(*device_, room_for(plan.sent));
    inbox_.make_room(*device_, room_for(plan.received));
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
        for (const RowMove& move : plan.sent) {
            const int64_t bytes = plan.message_bytes(layout, move);
            if (bytes == 0) continue;
            move_rows(*device_, layout, move.count, plan.items.at(layout.name).at(move.side),
                      own(move), {outbox_.on_device.value(), outbox_.used, true});
            sends_.push_back({move.rank, outbox_.bytes().subspan(outbox_.used, bytes)});
            outbox_.used += round_up(bytes, message_alignment);
        }
        for (const RowMove& move : plan.copied) {
            move_rows(*device_, layout, move.count, all_items(layout.type), own(move),
                      {seam.rows, bytes_of_rows(layout, move.seam_row)});
        }
        for (const RowMove& move : plan.received) {
            const int64_t bytes = plan.message_bytes(layout, move);
            if (bytes == 0) continue;
            receives_.push_back({move.rank, inbox_.bytes().subspan(inbox_.used, bytes)});
            arrivals_.push_back(
                {&layout, seam.rows, move, plan.items.at(layout.name).at(move.side), inbox_.used});
            inbox_.used += round_up(bytes, message_alignment);
        }
    }
}

void Seams::mark_packed() {
    if (sends_.empty() && receives_.empty()) return;
    if (!outbox_.on_host.empty())
        buffer_of(outbox_.on_device.value()).read(0, outbox_.bytes().first(outbox_.used));
    // The fence also lies after the last exchange's reads of the inbox.
    packed_ = device_->engine().context()->place_fence();
}

void Seams::trade(Communicator* ranks) {
    if (sends_.empty() && receives_.empty()) return;
    device_->engine().flush();
    device_->engine().context()->wait_for(std::exchange(packed_, nullptr));
    ranks->exchange(sends_, receives_);
    if (!inbox_.on_host.empty())
        buffer_of(inbox_.on_device.value()).write(0, inbox_.bytes().first(inbox_.used));
}

void Seams::unpack() {
    for (const auto& [field, seam, move, items, place] : std::exchange(arrivals_, {})) {
        move_rows(*device_, *field, move.count, items, {inbox_.on_device.value(), place, true},
                  {seam, bytes_of_rows(*field, move.seam_row)});
    }
}

ArrayUse Seams::rows_of(const KernelPlan& kernel, const FieldLayout& field, IndexRange rows) const {
    const int64_t first = bytes_of_rows(field, rows.first) / 4;
    return {seams_.at(key_of(kernel, field)).rows, false, first,
            ceil_div(bytes_of_rows(field, rows.end()), 4) - first, false};
}

}  // namespace runnel
