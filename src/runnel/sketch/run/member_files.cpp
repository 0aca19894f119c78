// Input files of an ensemble whose members are dealt between ranks.
#include "runnel/io/arrays/stored_array.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/input.hpp"
#include "runnel/sketch/run/rank_agreement.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel {
namespace {

/// Collective. Refuses values that the dtype cannot hold, before any member has run. Each rank
/// reads an equal share.
void require_convertible(const StoredArray& stored, const std::filesystem::path& file, DType dtype,
                         Communicator& ranks) {
    double largest = 0;
    on_every_rank(&ranks, [&] {
        for (int64_t member = ranks.rank(); member < stored.shape.front(); member += ranks.size())
            naming_file(file, [&] {
                largest = std::max(largest, stored.read({member, 1}, dtype).largest());
            });
    });
    largest = std::ranges::max(gather_values(ranks, largest));
    naming_file(file, [&] { refuse_if_vanishing(largest, dtype); });
}

}  // namespace

LoadedArray load_input(const Sketch& sketch, const std::string& field, const std::string& source,
                       const RunOptions& options) {
    if (!splits_runs(options.ranks.get())) return load_field(sketch, field, source);
    if (!deals_members(options)) return load_field(sketch, field, source, options.ranks.get());
    const FieldSpec& spec = require_settable_field(sketch, field);
    const DType dtype = spec.type.dtype;
    const size_t axes = spec.shape.size() + (spec.type.components > 1 ? 1 : 0);
    std::optional<StoredArray> stored;
    LoadedArray loaded{{dtype, {0}}};
    on_every_rank(options.ranks.get(), [&] {
        stored = open_stored(
            source,
            {.dtype = dtype, .field_name = field, .field_components = spec.type.components});
        if (stored && stored->shape.size() == axes + 1) return;
        stored.reset();
        loaded = load_field(sketch, field, source);
    });
    if (!stored) return loaded;

    const std::filesystem::path file = file_of_source(source);
    if (stored->dtype != dtype) require_convertible(*stored, file, dtype, *options.ranks);
    for (const std::string& note : stored->notes)
        loaded.notes.push_back(format_text("{}: {}", file.string(), note));
    loaded.unread = {dtype, stored->shape, [=](IndexRange members) {
                         return naming_file(file,
                                            [&] { return stored->read(members, dtype).take(); });
                     }};
    return loaded;
}

}  // namespace runnel
