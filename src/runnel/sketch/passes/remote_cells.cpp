#include "runnel/sketch/passes/remote_cells.hpp"

#include <algorithm>
#include <bit>

#include "runnel/compute/transfer.hpp"

namespace runnel {
namespace {

/// The flag that a cell was missed, and the zeros that stand for it.
constexpr int64_t header_words = 12;
constexpr int64_t key_words = 4;
constexpr int64_t first_request_slots = 256;
/// Cells that are no longer read stay in the table until it has doubled, and grown by so many.
constexpr size_t tolerated_cells = 1024;

/// As rn_hash_of in sketch/codegen/remote.glsl.
uint32_t hash_of_key(const std::array<int32_t, 4>& key) {
    uint32_t hash = 0;
    for (const int32_t word : key) {
        hash = (hash ^ static_cast<uint32_t>(word)) * 0x9e3779b1U;
        hash ^= hash >> 15U;
    }
    hash *= 0x9e3779b1U;
    return hash ^ hash >> 16U;
}

int64_t row_of_key(const std::array<int32_t, 4>& key, const Grid& grid) {
    return key.at(4 - grid.rank);
}

}  // namespace

RemoteCells::RemoteCells(State& state, const BoundPass& pass)
    : state_(state), pass_(pass), request_slots_(first_request_slots) {
    for (const FieldLayout& field : pass.anywhere)
        value_words_ = std::max<int64_t>(value_words_, field.type.words());
    write_table({}, {});
}

std::vector<uint32_t> RemoteCells::look_up(const std::vector<Key>& keys) const {
    Device& device = state_.device;
    std::vector<uint32_t> values(keys.size() * value_words_);
    for (const FieldLayout& layout : pass_.anywhere) {
        const Field& field = state_.fields[layout.number];
        const Grid& grid = layout.grid;
        for (const IndexRange& rows :
             split_evenly(layout.partition.own, std::max<int64_t>(1, layout.rows_per_window))) {
            // Each wanted word's place in the window, in floats if they are halves, and in
            // `values`.
            std::vector<uint32_t> places;
            std::vector<size_t> targets;
            const int64_t skew = field.place_of_row(field.stored(), rows.first) % 4 / 2;
            for (size_t index = 0; index < keys.size(); ++index) {
                const auto [number, z, y, x] = keys[index];
                const int64_t row = row_of_key(keys[index], grid);
                if (number != layout.number + 1 || row < rows.first || row >= rows.end()) continue;
                const int64_t cell =
                    (z * grid.size[1] + y) * grid.size[0] + x - rows.first * grid.row_cells();
                for (int word = 0; word < layout.type.words(); ++word) {
                    places.push_back(
                        static_cast<uint32_t>(skew + cell * layout.type.words() + word));
                    targets.push_back(index * value_words_ + word);
                }
            }
            for (const IndexRange& batch :
                 split_evenly({0, std::ssize(places)}, device.engine().window_bytes() / 4)) {
                const Array words = device.engine().allocate_pooled(DType::uint32, {batch.count});
                buffer_of(words).write(
                    0, std::as_bytes(std::span(places).subspan(batch.first, batch.count)));
                device.engine()
                    .kernel("sketch/passes/look_up.comp", {{"HALF", flag(layout.half)}})
                    .dispatch_linear(ceil_div(batch.count, 256),
                                     {{"field", field.rows_of(field.stored(), rows, false)},
                                      {"words", writes(words)},
                                      {"count", batch.count}});
                const HostArray found = download(device, words);
                for (int64_t index = 0; index < batch.count; ++index)
                    values[targets[batch.first + index]] = found.values<uint32_t>()[index];
            }
        }
    }
    return values;
}

void RemoteCells::fetch() {
    Communicator& ranks = *state_.ranks;
    std::vector<std::vector<Key>> wanted(ranks.size());
    for (const Key& key : known_) {
        const Field& field = state_.fields[key[0] - 1];
        wanted[field.partition().owner_of(row_of_key(key, field.grid()))].push_back(key);
    }
    std::vector<Communicator::Bytes> messages;
    std::vector<Key> keys;
    for (const std::vector<Key>& of_rank : wanted) {
        messages.push_back(message_of(of_rank));
        keys.insert(keys.end(), of_rank.begin(), of_rank.end());
    }
    messages = ranks.all_to_all(messages);

    std::vector<Key> asked;
    for (const Communicator::Bytes& message : messages)
        std::ranges::copy(values_in<Key>(message), std::back_inserter(asked));
    const std::vector<uint32_t> found = look_up(asked);
    std::span<const std::byte> rest = std::as_bytes(std::span(found));
    for (Communicator::Bytes& message : messages) {
        const auto answer = rest.first(message.size() / key_words * value_words_);
        message.assign(answer.begin(), answer.end());
        rest = rest.subspan(answer.size());
    }
    std::vector<uint32_t> values;
    for (const Communicator::Bytes& message : ranks.all_to_all(messages))
        std::ranges::copy(values_in<uint32_t>(message), std::back_inserter(values));
    write_table(keys, values);
}

void RemoteCells::write_table(const std::vector<Key>& keys, const std::vector<uint32_t>& values) {
    const int64_t entry_words = key_words + value_words_;
    entry_slots_ = static_cast<int64_t>(std::bit_ceil(2 * keys.size() + 1));
    const int64_t first_entry = header_words + key_words * request_slots_;
    std::vector<uint32_t> words(first_entry + entry_slots_ * entry_words);
    if (4 * std::ssize(words) > state_.device.engine().window_bytes()) {
        throw_run_error(
            "{}:{}: error: '{}' reads {} cells or more that other ranks have, which is more than "
            "this device can bind. Read neighbours by offset, or run it on one rank",
            pass_.origin.file, pass_.origin.line, pass_.name, keys.size());
    }
    for (size_t index = 0; index < keys.size(); ++index) {
        int64_t slot = hash_of_key(keys[index]) % entry_slots_;
        while (words[first_entry + slot * entry_words] != 0) slot = (slot + 1) % entry_slots_;
        const auto entry = words.begin() + first_entry + slot * entry_words;
        std::ranges::copy(keys[index], entry);
        std::copy_n(&values[index * value_words_], value_words_, entry + key_words);
    }
    if (!table_ || table_->size() != std::ssize(words))
        table_ = state_.device.allocate(DType::uint32, {std::ssize(words)});
    buffer_of(*table_).write(0, std::as_bytes(std::span(words)));
}

bool RemoteCells::learn() {
    gl::Buffer& table = buffer_of(table_.value());
    uint32_t missed = 0;
    table.read(0, std::as_writable_bytes(std::span(&missed, 1)));
    if (missed == 0) return false;
    std::vector<Key> requests(request_slots_);
    table.read(4 * header_words, std::as_writable_bytes(std::span(requests)));
    std::erase_if(requests, [](const Key& key) { return key[0] == 0; });
    const size_t before = known_.size();
    known_.insert(requests.begin(), requests.end());
    if (known_.size() == before) {
        // A loop that the driver cut short would explain it.
        state_.check_errors();
        throw_run_error("the driver does not find the cells that were fetched for '{}'",
                        pass_.name);
    }
    // Requests that share a slot lose all but one, which a fuller table makes likely.
    if (2 * std::ssize(requests) > request_slots_) request_slots_ *= 8;
    return true;
}

Arguments RemoteCells::with_table(Arguments arguments) const {
    arguments.push_back({"rn_remote", writes(table_.value())});
    arguments.push_back(
        {"rn_remote_sizes", std::array{request_slots_, entry_slots_, value_words_}});
    arguments.push_back({"rn_attempt", attempts_});
    return arguments;
}

void RemoteCells::run(const Arguments& arguments,
                      const std::function<void(const Arguments&)>& attempt) {
    if (needed_ && known_.size() > 2 * *needed_ + tolerated_cells) {
        known_.clear();
        needed_.reset();
    }
    const auto try_once = [&](bool is_rehearsal) {
        ++attempts_;
        state_.is_rehearsing = is_rehearsal;
        attempt(with_table(arguments));
        state_.is_rehearsing = false;
    };
    bool has_missed = true;
    do {
        fetch();
        if (!has_missed) continue;
        try_once(true);
        has_missed = learn();
    } while (any_rank(*state_.ranks, has_missed));
    if (state_.debug) try_once(false);
    needed_ = needed_.value_or(known_.size());
}

}  // namespace runnel
