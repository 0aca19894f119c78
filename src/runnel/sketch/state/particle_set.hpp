#pragma once

#include "runnel/core/communicator.hpp"
#include "runnel/sketch/plan/regions.hpp"
#include "runnel/sketch/state/field.hpp"

namespace runnel {

/// The split fields of some particles, whose rows trade places between ranks so that each rank's
/// lie close together in space. A rank always has as many rows as its slab. The set is *at home*
/// while each particle is in the row of its own index, which is how users see it.
///
/// All ranks must call the functions that move or read rows.
class ParticleSet {
public:
    /// The set starts at home. The fields must outlive it.
    ParticleSet(Device& device, Communicator& ranks, std::vector<Field*> fields);

    bool has(const Field& field) const;
    bool is_at_home() const { return ids_.version == home_version_; }
    /// The index of the particle in each row.
    Field& ids() { return ids_; }

    /// Swaps the particles that the trade sends for those that it brings. `by_slice` has the rows
    /// in the order by which the trade names them.
    void migrate(const ParticleTrade& trade, const Array& by_slice);
    void send_home();
    /// The slab that this rank would have of one of the fields at home. No row moves.
    HostArray download_at_home(const Field& field) const;

    /// The axis along which the regions lie, once a neighbors pass has chosen it.
    std::optional<int> axis;
    int64_t searches_on_axis = 0;

private:
    /// The rows that go home to each rank, and where those from all the ranks then belong.
    struct WayHome {
        std::vector<std::vector<int32_t>> sent_rows;
        std::vector<int32_t> places;
    };

    WayHome find_way_home() const;
    HostArray carry_home(const WayHome& way, const Field& field) const;
    void number_rows();

    Device* device_;
    Communicator* ranks_;
    std::vector<Field*> fields_;
    Field ids_;
    int64_t home_version_ = 0;
};

}  // namespace runnel
