#pragma once

#include "runnel/core/communicator.hpp"
#include "runnel/sketch/plan/regions.hpp"
#include "runnel/sketch/state/field.hpp"

// Particles travel between ranks as records: the words of several fields, side by side.

namespace runnel {

/// Neighbouring words in each row of a table, which may be a field or some records.
struct Columns {
    Array words;
    int row_words = 1;
    int first = 0;
    /// The rows that are meant; by default, the first ones.
    std::optional<Array> rows;
};

/// A field with half storage gives floats.
Columns columns_of(const Field& field, std::optional<Array> rows = {});
void copy_columns(Device& device, const Columns& from, const Columns& to, int64_t rows, int words);

/// The rows that a trade sends, in the order of its messages. `by_slice` has all the rows, in the
/// order by which the trade names them.
Array rows_sent(Device& device, const ParticleTrade& trade, const Array& by_slice);
/// Sends the records of those rows, and stores the ones that come in `received`, from its record
/// `first`. This waits for the device and for the other ranks.
void trade_records(Device& device, Communicator& ranks, const ParticleTrade& trade,
                   int record_words, const Array& sent, const Array& received, int64_t first);

}  // namespace runnel
