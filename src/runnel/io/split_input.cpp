#include "runnel/io/split_input.hpp"

#include <utility>

#include "runnel/io/array_file.hpp"
#include "runnel/io/arrays/stored_array.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

using Texts = std::vector<std::string>;

Texts first_ranks_texts(Communicator& ranks, const Texts& own) {
    std::vector<size_t> lengths;
    std::string joined;
    for (const std::string& text : own) {
        lengths.push_back(text.size());
        joined += text;
    }
    joined = broadcast_text(ranks, joined);
    Texts texts;
    size_t start = 0;
    for (const size_t length : from_first_rank(&ranks, lengths)) {
        texts.push_back(joined.substr(start, length));
        start += length;
    }
    return texts;
}

/// Gives every rank what rank 0 found beside the values.
void share_metadata(LoadedArray& loaded, Communicator& ranks) {
    const std::vector<int> kinds = from_first_rank(
        &ranks, std::vector{static_cast<int>(loaded.content), loaded.is_16_bit_picture ? 1 : 0});
    loaded.content = static_cast<Content>(kinds[0]);
    loaded.is_16_bit_picture = kinds[1] != 0;
    loaded.notes = first_ranks_texts(ranks, loaded.notes);
    loaded.labels = first_ranks_texts(ranks, loaded.labels);
    Texts params;
    for (const auto& [name, text] : loaded.params) params.insert(params.end(), {name, text});
    params = first_ranks_texts(ranks, params);
    for (size_t at = 0; at < params.size(); at += 2) loaded.params[params[at]] = params[at + 1];
}

UnreadArray read_by_each_rank(const StoredArray& stored, const std::filesystem::path& file,
                              DType dtype, Communicator& ranks) {
    return {dtype, stored.shape, [=, &ranks](IndexRange rows) {
                std::optional<ArrayBuilder> own;
                on_every_rank(&ranks, [&] {
                    naming_file(file, [&] { own.emplace(stored.read(rows, dtype)); });
                });
                const double largest = std::ranges::max(gather_values(ranks, own->largest()));
                naming_file(file, [&] { refuse_if_vanishing(largest, dtype); });
                return own->take();
            }};
}

}  // namespace

LoadedArray open_split_input(const std::string& source, const LoadOptions& options,
                             Communicator& ranks,
                             const std::function<void(LoadedArray&)>& prepare) {
    const DType dtype = options.dtype.value();
    LoadedArray loaded{{dtype, {0}}};
    std::optional<StoredArray> stored;
    if (!ask_first_rank(&ranks,
                        [&] { return (stored = open_stored(source, options)).has_value(); })) {
        on_first_rank(&ranks, [&] { prepare(loaded = load_array(source, options)); });
        share_metadata(loaded, ranks);
        loaded.unread = held_by_first_rank(std::exchange(loaded.array, {dtype, {0}}), ranks);
        return loaded;
    }

    const std::filesystem::path file = file_of_source(source);
    const Shape shape = from_first_rank(&ranks, stored ? stored->shape : Shape());
    on_every_rank(&ranks, [&] {
        if (!stored) stored = open_stored(source, options);
        if (stored && stored->shape == shape) return;
        throw_input_error("{}: it is not the file that rank 0 has by that name", file.string());
    });
    for (const std::string& note : stored->notes)
        loaded.notes.push_back(format_text("{}: {}", file.string(), note));
    loaded.unread = read_by_each_rank(*stored, file, dtype, ranks);
    return loaded;
}

}  // namespace runnel
