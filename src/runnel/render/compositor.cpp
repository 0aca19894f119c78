#include "runnel/render/compositor.hpp"

#include <algorithm>

#include "runnel/compute/transfer.hpp"

namespace runnel {
namespace {

/// Consecutive words of a buffer whose others are zero.
struct WordRun {
    int64_t first = 0;
    HostArray values{DType::uint32, {0}};

    IndexRange range() const { return {first, values.size()}; }
    std::span<uint32_t> words_at(IndexRange part) {
        return values.values<uint32_t>().subspan(part.first - first, part.count);
    }
};

WordRun download_run(Device& device, const Array& words, IndexRange range) {
    if (range.count == 0) return {};
    const Array part = device.allocate(DType::uint32, {range.count});
    copy_elements(device, words, range.first, part, 0, range.count);
    return {range.first, download(device, part)};
}

void send_run(Communicator& ranks, int to, const WordRun& run) {
    const IndexRange range = run.range();
    ranks.exchange({{{to, std::as_bytes(std::span(&range, 1))}}}, {});
    ranks.exchange({{{to, run.values.bytes()}}}, {});
}

WordRun receive_run(Communicator& ranks, int from) {
    IndexRange range;
    ranks.exchange({}, {{{from, std::as_writable_bytes(std::span(&range, 1))}}});
    WordRun run{range.first, HostArray(DType::uint32, {range.count})};
    ranks.exchange({}, {{{from, run.values.bytes()}}});
    return run;
}

uint32_t merged_word(uint32_t a, uint32_t b, Compositor::Merge how) {
    if (how == Compositor::Merge::max) return std::max(a, b);
    if (how == Compositor::Merge::bitwise_or) return a | b;
    return a + std::min(b, UINT32_MAX - a);
}

WordRun merged_runs(WordRun a, WordRun b, Compositor::Merge how) {
    if (a.values.size() == 0) return b;
    if (b.values.size() == 0) return a;
    const int64_t first = std::min(a.first, b.first);
    const int64_t count = std::max(a.range().end(), b.range().end()) - first;
    if (count > a.values.size()) {
        WordRun wider{first, HostArray(DType::uint32, {count})};
        std::ranges::copy(a.words_at(a.range()), wider.words_at(a.range()).begin());
        a = std::move(wider);
    }
    const std::span<uint32_t> shared = a.words_at(b.range());
    std::ranges::transform(shared, b.words_at(b.range()), shared.begin(),
                           [how](uint32_t x, uint32_t y) { return merged_word(x, y, how); });
    return a;
}

}  // namespace

Compositor::Compositor(Communicator& ranks, const std::vector<IndexRange>& slabs)
    : ranks_(&ranks),
      own_(slabs.at(ranks.rank())),
      painter_(static_cast<int>(std::ranges::max_element(slabs, {}, &IndexRange::count) -
                                slabs.begin())) {
    for (const IndexRange& slab : slabs) all_rows_ += slab.count;
}

ValueRange Compositor::widest(const ValueRange& own) const {
    if (ranks_ == nullptr) return own;
    ValueRange all = own;
    for (const auto& [low, high] : gather_values(*ranks_, own))
        all = {std::min(all[0], low), std::max(all[1], high)};
    return all;
}

int64_t Compositor::least(int64_t own) const {
    return ranks_ == nullptr ? own : std::ranges::min(gather_values(*ranks_, own));
}

std::vector<double> Compositor::joined(std::span<const double> own) const {
    return ranks_ == nullptr ? std::vector(own.begin(), own.end()) : gather_lists(*ranks_, own);
}

void Compositor::merge(Device& device, const Array& words, IndexRange touched, Merge how) const {
    if (ranks_ == nullptr) return;
    // The words go up a binary tree, so that a rank holds few buffers however many ranks there are.
    const int size = ranks_->size();
    const int place = (ranks_->rank() - painter_ + size) % size;
    const auto rank_at = [&](int other) { return (other + painter_) % size; };
    WordRun run = download_run(device, words, touched);
    for (int stride = 1; stride < size; stride *= 2) {
        if (place % (2 * stride) != 0) return send_run(*ranks_, rank_at(place - stride), run);
        if (place + stride < size)
            run = merged_runs(std::move(run), receive_run(*ranks_, rank_at(place + stride)), how);
    }
    if (run.values.size() > 0)
        copy_elements(device, upload(device, run.values), 0, words, run.first, run.values.size());
}

void broadcast_picture(Device& device, Communicator& ranks, int root, Picture& picture) {
    const bool is_root = ranks.rank() == root;
    HostArray pixels = is_root ? download(device, picture.pixels)
                               : HostArray(DType::uint32, picture.pixels.shape());
    ranks.broadcast(pixels.bytes(), root);
    ranks.broadcast(std::as_writable_bytes(std::span(picture.range)), root);
    if (!is_root) upload_into(device, picture.pixels, pixels);
}

}  // namespace runnel
