#include "runnel/io/formats/checkpoint_body.hpp"

#include <zlib.h>

#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/input.hpp"
#include "runnel/io/streams/offset_file.hpp"

namespace runnel {
namespace {

class UnreadBody {
public:
    UnreadBody(const std::filesystem::path& path, int64_t body_bytes, uint32_t crc,
               Communicator& ranks)
        : path_(path), file_(path), end_(file_.size() - body_bytes), crc_(crc), ranks_(ranks) {}

    /// Adds the field that comes next in the file, and returns its index.
    size_t add_field(int64_t bytes) {
        fields_.push_back({{end_, bytes}});
        end_ += bytes;
        return fields_.size() - 1;
    }

    HostArray read(size_t index, DType dtype, const Shape& shape, IndexRange rows) {
        Field& field = fields_[index];
        HostArray values(dtype, with_rows(shape, rows.count));
        const IndexRange bytes{rows.first * row_bytes_of(dtype, shape), std::ssize(values.bytes())};
        checked([&] { file_.read(field.bytes.first + bytes.first, values.bytes()); });
        const SummedBytes own{bytes, crc_after(0, values.bytes())};
        std::vector<SummedBytes> sums = gather_values(ranks_, own);
        // Where each rank reads all of a field, each checks its own copy.
        const auto is_whole = [&](const SummedBytes& sum) {
            return sum.bytes.count == field.bytes.count;
        };
        if (std::ranges::all_of(sums, is_whole)) sums = {own};
        std::erase_if(sums, [](const SummedBytes& sum) { return sum.bytes.count == 0; });
        int64_t next = 0;
        for (const SummedBytes& sum : sums) next = sum.bytes.first == next ? sum.bytes.end() : -1;
        if (next == field.bytes.count) field.sums = std::move(sums);
        return values;
    }

    void check_sum() {
        uint32_t crc = crc_;
        for (const Field& field : fields_)
            crc = crc_after(crc, field.sums ? *field.sums : sum_in_shares(field.bytes));
        checked([&] {
            uint32_t stored = 0;
            file_.read(end_, std::as_writable_bytes(std::span(&stored, 1)));
            require_checksum(stored, crc);
        });
    }

private:
    struct Field {
        IndexRange bytes;
        /// Set once the ranks have read all of the field between them.
        std::optional<std::vector<SummedBytes>> sums;
    };

    void checked(const std::function<void()>& action) {
        on_every_rank(&ranks_, [&] { naming_file(path_, action); });
    }

    /// Sums bytes that nobody needs, of which each rank reads an equal share.
    std::vector<SummedBytes> sum_in_shares(IndexRange bytes) {
        const int64_t share = ceil_div(bytes.count, ranks_.size());
        SummedBytes own{overlap_of(bytes, {bytes.first + share * ranks_.rank(), share})};
        checked([&] {
            constexpr int64_t piece_bytes = 1 << 20;
            std::vector<std::byte> piece;
            for (int64_t at = own.bytes.first; at < own.bytes.end(); at += piece_bytes) {
                piece.resize(std::min(piece_bytes, own.bytes.end() - at));
                file_.read(at, piece);
                own.crc = crc_after(own.crc, piece);
            }
        });
        return gather_values(ranks_, own);
    }

    std::filesystem::path path_;
    OffsetFile file_;
    /// The offset after the fields that have been added.
    int64_t end_;
    uint32_t crc_;
    Communicator& ranks_;
    std::vector<Field> fields_;
};

}  // namespace

uint32_t crc_after(uint32_t before, std::span<const std::byte> bytes) {
    if (bytes.empty()) return before;
    return crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

uint32_t crc_after(uint32_t before, std::vector<SummedBytes> pieces) {
    static_assert(sizeof(z_off_t) == sizeof(int64_t));
    std::ranges::sort(pieces, {}, [](const SummedBytes& piece) { return piece.bytes.first; });
    for (const auto& [bytes, crc] : pieces) before = crc32_combine(before, crc, bytes.count);
    return before;
}

void require_checksum(uint32_t stored, uint32_t actual) {
    if (stored != actual) throw_input_error("the checkpoint is damaged: its checksum is wrong");
}

ArrayParts summing(const ArrayParts& values, std::vector<SummedBytes>& sums) {
    return {values.dtype, values.shape, [&](const RowSink& sink) {
                values.give_rows([&](int64_t first_row, const HostArray& rows) {
                    const int64_t first = first_row * row_bytes_of(values.dtype, values.shape);
                    sums.push_back({{first, std::ssize(rows.bytes())}, crc_after(0, rows.bytes())});
                    sink(first_row, rows);
                });
            }};
}

void read_on_demand(Checkpoint& checkpoint, const std::filesystem::path& path, int64_t body_bytes,
                    uint32_t crc, Communicator& ranks) {
    const auto body = std::make_shared<UnreadBody>(path, body_bytes, crc, ranks);
    for (SavedField& field : checkpoint.fields) {
        UnreadArray& values = field.unread.value();
        const size_t index = body->add_field(element_count(values.shape) * size_of(values.dtype));
        values.read = std::bind_front(&UnreadBody::read, body, index, values.dtype, values.shape);
    }
    checkpoint.check_sum = std::bind_front(&UnreadBody::check_sum, body);
}

}  // namespace runnel
