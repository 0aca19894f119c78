#include "runnel/io/arrays/shared_file.hpp"

#include <exception>

#include "runnel/core/fail.hpp"
#include "runnel/io/streams/file_ranks.hpp"

namespace runnel {

SharedFile::SharedFile(const std::filesystem::path& path, std::filesystem::path destination,
                       Communicator* ranks)
    : path_(path), destination_(std::move(destination)), ranks_(ranks) {
    if (ranks == nullptr) return;
    // The ranks need not have started in the same folder.
    path_ = broadcast_text(*ranks, ranks->rank() == 0 ? absolute(path).string() : "");
}

void SharedFile::visit_own(const ArrayParts& parts, const Placement& placement,
                           const Visitor& visit) {
    const Placement extents = from_first_rank(ranks_, placement);
    std::vector<int64_t> starts{0};
    for (const Extent& extent : extents) starts.push_back(starts.back() + extent.bytes);
    const int64_t row_bytes = row_bytes_of(parts.dtype, parts.shape);

    std::vector<IndexRange> own;
    // An error waits until the rows are all given, since giving them may be collective.
    std::exception_ptr failure;
    parts.give_rows([&](int64_t first_row, const HostArray& rows) {
        std::span<const std::byte> rest = rows.bytes();
        if (rest.empty() || failure) return;
        own.push_back({first_row, std::ssize(rest) / row_bytes});
        try {
            if (!file_ && !is_first_rank(ranks_) && !exists(path_))
                throw_run_error("{}: this rank does not share its folder with rank 0",
                                destination_.string());
            if (!file_) file_.emplace(path_, destination_);
            for (int64_t at = first_row * row_bytes; !rest.empty();) {
                const size_t index = std::ranges::upper_bound(starts, at) - starts.begin() - 1;
                const int64_t count = std::min(std::ssize(rest), starts.at(index + 1) - at);
                visit(extents[index].offset + at - starts[index], rest.first(count));
                rest = rest.subspan(count);
                at += count;
            }
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
    });
    on_every_rank(ranks_, [&] {
        if (failure) std::rethrow_exception(failure);
    });
    require_every_row(from_all_ranks(ranks_, own), parts.shape);
}

void SharedFile::write(const ArrayParts& parts, const Placement& placement) {
    visit_own(parts, placement, [&](int64_t offset, std::span<const std::byte> bytes) {
        file_->write(offset, bytes);
    });
}

bool SharedFile::holds(const ArrayParts& parts, const Placement& placement) {
    constexpr int64_t piece_bytes = 1 << 20;
    bool differs = false;
    std::vector<std::byte> saved;
    visit_own(parts, placement, [&](int64_t offset, std::span<const std::byte> bytes) {
        for (int64_t at = 0; at < std::ssize(bytes) && !differs; at += piece_bytes) {
            saved.resize(std::min(piece_bytes, std::ssize(bytes) - at));
            file_->read(offset + at, saved);
            differs = std::memcmp(saved.data(), &bytes[at], saved.size()) != 0;
        }
    });
    return !(ranks_ == nullptr ? differs : any_rank(*ranks_, differs));
}

void SharedFile::sync() {
    on_every_rank(ranks_, [&] {
        if (file_) file_->sync();
    });
}

}  // namespace runnel
