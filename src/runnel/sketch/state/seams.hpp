#pragma once

#include <deque>

#include "runnel/core/communicator.hpp"
#include "runnel/sketch/plan/kernel_plan.hpp"
#include "runnel/sketch/state/field.hpp"
#include "runnel/sketch/state/row_copies.hpp"

namespace runnel {

/// The seams of a simulation's fields, and the messages that fill them. A seam is filled again only
/// when its field has changed, which it does on all ranks alike.
///
/// An exchange is a call of each function from `pack` to `unpack`, so that the caller can put its
/// own launches between them.
class Seams {
public:
    explicit Seams(Device& device) : device_(&device) {}

    /// Queues the copies of this rank's rows, into the kernel's seams and into messages.
    void pack(const KernelPlan& kernel, const std::deque<Field>& fields);
    /// Ends what must be done before the messages can leave.
    void mark_packed();
    /// Waits for that, and then for the other ranks.
    void trade(Communicator* ranks);
    /// Queues the copies out of the messages that came.
    void unpack();

    /// Takes the memory and compiles the copies that the kernel's first exchange would. It sends
    /// nothing.
    void warm(const KernelPlan& kernel, const std::deque<Field>& fields);

    /// Binds rows of the seam of one of the kernel's inputs, from the word that has the first.
    ArrayUse rows_of(const KernelPlan& kernel, const FieldLayout& field, IndexRange rows) const;
    /// Frees the seams of kernels that may not run again.
    void clear() { seams_.clear(); }

private:
    /// A field's number, and the members of HaloPlan that shape its seam.
    using Key = std::tuple<int, int64_t, int64_t, std::array<ItemSet, 2>>;
    struct Seam {
        static constexpr int64_t never_filled = -1;
        Array rows;
        int64_t version = never_filled;
    };
    /// Messages as kernels see them, and as the host does.
    struct Mailbox {
        std::optional<Array> on_device;
        /// Empty if the array is itself in the host's memory.
        std::vector<std::byte> on_host;
        int64_t used = 0;

        void make_room(Device& device, int64_t bytes, gl::Buffer::Place place);
        std::span<std::byte> bytes();
        /// Where the next message will lie, and its bytes on the host.
        RowsAt next_place() const { return {on_device.value(), used, true}; }
        std::span<std::byte> take(int64_t size);
    };
    static Key key_of(const KernelPlan& kernel, const FieldLayout& field);

    Device* device_;
    std::map<Key, Seam> seams_;
    Mailbox outbox_;
    Mailbox inbox_;
    /// Those of the present exchange.
    std::vector<Communicator::Send> sends_;
    std::vector<Communicator::Receive> receives_;
    std::vector<std::pair<const FieldLayout*, std::vector<RowCopy>>> arrivals_;
    gl::Context::Milestone packed_;
};

}  // namespace runnel
