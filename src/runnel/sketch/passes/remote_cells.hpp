#pragma once

#include "runnel/sketch/binding/bound_pass.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// The cells of other ranks that one pass reads through `at` and `sample`. Only running the code
/// tells which they are. So it runs with a table of those that it read before, notes any that are
/// missing, and then runs again. sketch/codegen/remote.glsl has the table's layout.
class RemoteCells {
public:
    /// The arguments must outlive the table.
    RemoteCells(State& state, const BoundPass& pass);

    /// Calls `attempt` with the table's arguments added, until it finds every cell. An attempt must
    /// leave the fields' values as they were. Every rank must call this.
    void run(const Arguments& arguments, const std::function<void(const Arguments&)>& attempt);
    /// The arguments with the table as it is, for a launch on no cells.
    Arguments with_table(Arguments arguments) const;

private:
    /// A field's number plus 1, and then z, y and x.
    using Key = std::array<int32_t, 4>;

    /// Gets the present values of the known cells from their ranks, and writes the table.
    void fetch();
    /// The words of these cells of this rank, `value_words_` for each.
    std::vector<uint32_t> look_up(const std::vector<Key>& keys) const;
    void write_table(const std::vector<Key>& keys, const std::vector<uint32_t>& values);
    /// Adds the cells that the last attempt asked for. Returns false if it missed none.
    bool learn();

    State& state_;
    const BoundPass& pass_;
    int64_t value_words_ = 1;
    std::set<Key> known_;
    /// How many cells the first run needed, since all were last forgotten.
    std::optional<size_t> needed_;
    std::optional<Array> table_;
    int64_t request_slots_;
    int64_t entry_slots_ = 1;
    uint32_t attempts_ = 0;
};

}  // namespace runnel
