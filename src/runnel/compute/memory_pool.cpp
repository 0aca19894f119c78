#include "runnel/compute/memory_pool.hpp"

#include <algorithm>
#include <bit>
#include <list>

#include "runnel/core/shape.hpp"

namespace runnel {
namespace {

constexpr int64_t max_idle_buffers = 256;

/// Small sizes round up to a power of two, and large ones by at most a thirty-second.
int64_t size_class(int64_t bytes) {
    constexpr int64_t max_small_bytes = int64_t{1} << 18;
    const auto ceiling = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(bytes)));
    return bytes <= max_small_bytes ? std::max<int64_t>(ceiling, 256)
                                    : round_up(bytes, ceiling / 64);
}

}  // namespace

struct MemoryPool::Shelf {
    struct Entry {
        Kind kind;
        int64_t bytes;
        std::shared_ptr<void> object;
    };
    using Entries = std::list<Entry>;

    /// The objects waiting for reuse, oldest first.
    Entries idle;
    int64_t idle_bytes = 0;
    int64_t idle_textures = 0;
    int64_t used_bytes = 0;
    int64_t peak = 0;
    std::vector<Reservation*> reservations;

    void record(const Kind& kind) {
        for (Reservation* reservation : reservations) {
            std::vector<Kind>& kinds = reservation->latest_;
            if (reservation->is_recording_ && std::ranges::count(kinds, kind) == 0)
                kinds.push_back(kind);
        }
    }

    bool is_reserved(const Kind& kind) const {
        return std::ranges::any_of(reservations, [&](const Reservation* reservation) {
            return std::ranges::count(reservation->latest_, kind) > 0 ||
                   std::ranges::count(reservation->earlier_, kind) > 0;
        });
    }

    /// Counts an entry that joins the idle ones, or with -1 one that leaves them.
    void count_idle(const Entry& entry, int64_t change) {
        idle_bytes += change * entry.bytes;
        if (!entry.kind.is_buffer()) idle_textures += change;
    }

    bool is_over_limit(int64_t buffers, int64_t bytes) const {
        return buffers > max_idle_buffers || bytes > 2 * peak;
    }

    /// Frees what is not reserved: all textures, and the oldest buffers that are over the limit.
    void trim() {
        if (idle_textures == 0 && !is_over_limit(std::ssize(idle), idle_bytes)) return;
        int64_t buffers = 0;
        int64_t bytes = 0;
        for (auto entry = idle.end(); entry != idle.begin();) {
            if (is_reserved((--entry)->kind)) continue;
            if (entry->kind.is_buffer()) {
                bytes += entry->bytes;
                if (!is_over_limit(++buffers, bytes)) continue;
            }
            count_idle(*entry, -1);
            entry = idle.erase(entry);
        }
    }

    void put_back(Entries& taken) {
        count_idle(taken.front(), 1);
        idle.splice(idle.end(), taken);
        trim();
    }
};

MemoryPool::MemoryPool(std::shared_ptr<gl::Context> context)
    : context_(std::move(context)), shelf_(std::make_shared<Shelf>()) {}

template <typename Object, typename Make>
std::shared_ptr<Object> MemoryPool::take(const Kind& kind, int64_t min_bytes, const Make& make) {
    shelf_->record(kind);
    // The entry stays in its list node while it is in use, which saves allocating another.
    Shelf::Entries taken;
    const auto found = std::ranges::find_if(shelf_->idle, [&](const Shelf::Entry& idle) {
        return idle.kind == kind && idle.bytes >= min_bytes;
    });
    const bool is_reused = found != shelf_->idle.end();
    if (is_reused) {
        shelf_->count_idle(*found, -1);
        taken.splice(taken.end(), shelf_->idle, found);
    } else {
        if (!context_->has_room_for(kind.rounded_bytes)) release();
        const std::shared_ptr<Object> made = make();
        taken.push_back({kind, made->handle().bytes(), made});
    }
    auto* object = static_cast<Object*>(taken.front().object.get());
    if constexpr (!std::is_same_v<Object, gl::Image>) {
        if (is_reused) object->poison_if_strict();
    }
    const int64_t used = kind.is_buffer() ? taken.front().bytes : 0;
    shelf_->used_bytes += used;
    shelf_->peak = std::max(shelf_->peak, shelf_->used_bytes);
    return {object, [weak = std::weak_ptr(shelf_), used,
                     entry = std::move(taken)](const Object* returned) mutable {
                const auto shelf = weak.lock();
                if (!shelf) return entry.clear();
                shelf->used_bytes -= used;
                // A buffer may have exchanged its memory for a little more or less.
                entry.front().bytes = returned->handle().bytes();
                shelf->put_back(entry);
            }};
}

std::shared_ptr<gl::Buffer> MemoryPool::take_buffer(int64_t bytes, int64_t max_bytes) {
    const int64_t rounded = size_class(bytes);
    return take<gl::Buffer>({rounded}, bytes, [&] {
        ++buffers_made_;
        return std::make_shared<gl::Buffer>(context_, std::min(rounded, max_bytes));
    });
}

std::shared_ptr<gl::Texture> MemoryPool::take_texture(int width, int height, int layers) {
    return take<gl::Texture>(
        {int64_t{16} * width * height * layers, width, height, layers}, 0,
        [&] { return std::make_shared<gl::Texture>(context_, width, height, layers); });
}

std::shared_ptr<gl::Image> MemoryPool::take_image(int width, int height) {
    return take<gl::Image>({int64_t{4} * width * height, width, height}, 0, [&] {
        return std::make_shared<gl::Image>(context_, width, height, TextureSampling{},
                                           gl::Channels::red);
    });
}

void MemoryPool::release() {
    shelf_->idle.clear();
    shelf_->idle_bytes = shelf_->idle_textures = 0;
    shelf_->peak = shelf_->used_bytes;
}

bool MemoryPool::are_alike(int64_t bytes, int64_t other_bytes) {
    return size_class(bytes) == size_class(other_bytes);
}

int64_t MemoryPool::peak_bytes() const {
    return shelf_->peak;
}

MemoryPool::Reservation::Reservation(MemoryPool& pool) : shelf_(pool.shelf_) {
    shelf_->reservations.push_back(this);
}

MemoryPool::Reservation::~Reservation() {
    std::erase(shelf_->reservations, this);
    shelf_->trim();
}

void MemoryPool::Reservation::begin() {
    is_recording_ = true;
    earlier_.swap(latest_);
}

void MemoryPool::Reservation::end() {
    is_recording_ = false;
    const bool has_changed = earlier_ != latest_;
    earlier_.clear();
    if (has_changed) shelf_->trim();
}

}  // namespace runnel
