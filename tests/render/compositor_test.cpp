// Pictures drawn from slabs, with settings that only the viewer and C++ can ask for. tests/cluster
// has those of real runs under MPI.
#include <map>

#include "render/pictures.hpp"
#include "runnel/render/ball_picture.hpp"
#include "runnel/render/field_picture.hpp"
#include "runnel/render/particle_picture.hpp"
#include "runnel/render/pixel_spans.hpp"

namespace runnel::test {
namespace {

/// Ranks that take turns on one thread. One that lacks a message gives up its turn, and starts
/// again from the beginning in its next.
class TurnTakingRanks : public Communicator {
public:
    explicit TurnTakingRanks(int size) : size_(size) {}

    void run(const std::function<void()>& work) {
        for (std::vector<bool> done(size_); std::ranges::count(done, false) > 0;) {
            const size_t messages_before = messages_.size();
            const std::vector<bool> done_before = done;
            for (rank_ = 0; rank_ < size_; ++rank_) done[rank_] = done[rank_] || take_turn(work);
            REQUIRE((messages_.size() > messages_before || done != done_before));
        }
    }

    size_t longest_message = 0;

    int rank() const override { return rank_; }
    int size() const override { return size_; }

    void exchange(std::span<const Send> sends, std::span<const Receive> receives) override {
        for (const Send& send : sends) post(send.rank, send.bytes);
        for (const Receive& receive : receives) {
            const Bytes bytes = collect(receive.rank);
            REQUIRE(bytes.size() == receive.bytes.size());
            std::ranges::copy(bytes, receive.bytes.begin());
        }
    }

    std::vector<Bytes> all_gather(std::span<const std::byte> own) override {
        return all_to_all(std::vector(size_, Bytes(own.begin(), own.end())));
    }

    std::vector<Bytes> all_to_all(const std::vector<Bytes>& to_each) override {
        std::vector<Bytes> all(size_);
        for (int other = 0; other < size_; ++other) post(other, to_each[other]);
        for (int other = 0; other < size_; ++other) all[other] = collect(other);
        return all;
    }

    void broadcast(std::span<std::byte> bytes, int root) override {
        std::ranges::copy(all_gather(bytes)[root], bytes.begin());
    }

private:
    struct Waiting {};

    bool take_turn(const std::function<void()>& work) {
        sent_ = received_ = std::vector<int>(size_);
        try {
            work();
            return true;
        } catch (const Waiting&) {
            return false;
        }
    }

    void post(int to, std::span<const std::byte> bytes) {
        longest_message = std::max(longest_message, bytes.size());
        messages_[{rank_, to, sent_[to]++}] = {bytes.begin(), bytes.end()};
    }

    Bytes collect(int from) {
        const auto found = messages_.find({from, rank_, received_[from]++});
        if (found == messages_.end()) throw Waiting{};
        return found->second;
    }

    int size_;
    int rank_ = 0;
    std::vector<int> sent_;
    std::vector<int> received_;
    /// By sender, receiver and number.
    std::map<std::array<int, 3>, Bytes> messages_;
};

using SlabDrawer = std::function<Picture(const Array& slab, const Compositor& compositor)>;

Array uploaded_rows(const HostArray& whole, IndexRange rows) {
    Shape shape = whole.shape();
    const size_t row_bytes = whole.bytes().size() / std::exchange(shape.front(), rows.count);
    HostArray slab(whole.dtype(), shape);
    std::ranges::copy(whole.bytes().subspan(rows.first * row_bytes, slab.bytes().size()),
                      slab.bytes().begin());
    return upload(device(), slab);
}

/// Checks that every rank ends with the picture of the whole, for even slabs and for some that are
/// thin or empty. Returns the bytes of the longest message.
size_t check_slabs_give_whole(const HostArray& whole, const SlabDrawer& draw) {
    const Picture expected = draw(upload(device(), whole), {});
    const Pixels pixels = pixels_of(expected);
    CHECK(std::ranges::min(pixels) != std::ranges::max(pixels));
    const int64_t rows = whole.shape().front();
    size_t longest = 0;
    for (const std::vector<int64_t>& ends :
         {std::vector{rows / 2, rows}, {0, 1, 3, 3, rows - 2, rows}, {rows, rows, rows}}) {
        CAPTURE(ends);
        std::vector<IndexRange> slabs;
        for (const int64_t end : ends) {
            const int64_t first = slabs.empty() ? 0 : slabs.back().end();
            slabs.push_back({first, end - first});
        }
        TurnTakingRanks ranks(static_cast<int>(slabs.size()));
        ranks.run([&] {
            const Compositor compositor(ranks, slabs);
            Picture picture = draw(uploaded_rows(whole, slabs[ranks.rank()]), compositor);
            broadcast_picture(device(), ranks, compositor.painter(), picture);
            CHECK((pixels_of(picture) == pixels));
            CHECK(picture.range == expected.range);
        });
        longest = std::max(longest, ranks.longest_message);
    }
    return longest;
}

size_t check_field_slabs(const HostArray& whole, const ViewSettings& settings, int components = 1) {
    return check_slabs_give_whole(whole, [&](const Array& slab, const Compositor& compositor) {
        return draw_field(device(), slab, components, settings, compositor);
    });
}

}  // namespace

TEST_CASE("slabs of a flat field give the whole field's picture, in messages of its size") {
    HostArray grid = random_array<float>({211, 307}, 1);
    grid.values<float>()[2 * 307 + 5] = std::numeric_limits<float>::quiet_NaN();
    CHECK(check_field_slabs(grid, {23, 19}) <= sizeof(uint32_t) * 23 * 19);
    check_field_slabs(grid, {.width = 331, .height = 290, .log_scale = true});
    check_field_slabs(grid, {.width = 9, .height = 7, .region = CellRegion{{3, 2}, {50, 120}}});
    check_field_slabs(random_array<float>({50'001}, 2), {7, 3});
    check_field_slabs(random_array<double>({9}, 3), {40, 3});
    check_field_slabs(random_array<float>({31, 17, 3}, 4), {10, 12, "rgb"}, 3);
}

TEST_CASE("slabs of a 3-D field give its slices and its volume") {
    const HostArray grid = random_array<float>({23, 11, 14, 2}, 5);
    for (const int axis : {0, 1, 2}) {
        CAPTURE(axis);
        check_field_slabs(grid, {.width = 9, .height = 10, .slice_axis = axis}, 2);
        check_field_slabs(grid, {.width = 30, .height = 30, .slice_axis = axis, .slice = 2}, 2);
    }
    for (const int side : {5, 160})
        check_field_slabs(grid, {.width = 32, .height = 24, .volume = true, .volume_side = side},
                          2);
}

TEST_CASE("shares of the particles give the picture of all") {
    // There are so many that the frame is found from a sample.
    const HostArray positions = random_array<float>({20'000, 3}, 6);
    check_slabs_give_whole(positions, [](const Array& slab, const Compositor& compositor) {
        return draw_particles(device(), slab, {48, 40}, compositor);
    });
    check_slabs_give_whole(positions, [](const Array& slab, const Compositor& compositor) {
        return draw_balls(device(), slab, {0.05, {slab, 3}, {0, 2}}, {48, 40}, compositor);
    });
}

TEST_CASE("a slab far into a huge grid has spans that count from its own first cell") {
    constexpr int64_t pixel_cells = int64_t{1} << 33;
    const PixelSpans spans({0, 10 * pixel_cells}, {7 * pixel_cells - 5, 12}, 10, 14);
    CHECK(spans.held_pixels() == IndexRange{8, 2});
    CHECK(spans.first_cell(8) == 0);
    CHECK(spans.first_cell(9) == 5);
    CHECK(spans.end_cell(9) == 12);
}

}  // namespace runnel::test
