#pragma once

#include "runnel/io/formats/checkpoint.hpp"
#include "runnel/sketch/model/ensemble.hpp"

namespace runnel {

// Arrays for an ensemble, which may have a first axis of members or serve them all.

/// Takes out the inputs that have a first axis of members, and leaves the first member of each.
std::map<std::string, HostArray> take_member_inputs(const Sketch& sketch,
                                                    const Variation& variation,
                                                    std::map<std::string, LoadedArray>& inputs);

/// The array, repeated along a new first axis unless it already has the `wanted` number of axes.
HostArray for_all_members(HostArray values, const Shape& wanted);

std::span<std::byte> bytes_of_members(HostArray& values, IndexRange members);
HostArray copy_of_members(const HostArray& values, IndexRange members);

/// Makes the inputs that have a first axis of members `unread`, so that their copies share memory.
/// Unlike a split grid's, such an array is read by each rank on its own.
void share_member_inputs(const Sketch& sketch, std::map<std::string, LoadedArray>& inputs);
/// Cuts such inputs down to the `kept` members, of the `count` that the sweep has.
void keep_input_members(const Sketch& sketch, std::map<std::string, LoadedArray>& inputs,
                        IndexRange kept, int64_t count);

/// Reads the fields of a checkpoint that were left `unread`, which is collective.
Checkpoint with_whole_fields(Checkpoint saved);
/// The same for the `kept` members of an ensemble's checkpoint. With none, it gives a stand-in.
Checkpoint with_members(const Checkpoint& saved, IndexRange kept, int64_t count);
/// One member of zeros in place of the checkpoint's, which must be `count`. It reads nothing.
Checkpoint stand_in_for(Checkpoint saved, int64_t count);

}  // namespace runnel
