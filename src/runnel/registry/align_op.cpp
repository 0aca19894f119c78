#include <numeric>

#include "runnel/io/formats/fasta.hpp"
#include "runnel/io/streams/gzip.hpp"
#include "runnel/io/streams/input.hpp"
#include "runnel/registry/op_declarations.hpp"
#include "runnel/registry/scoring_choice.hpp"
#include "runnel/solvers/checks.hpp"

namespace runnel {
namespace {

using Texts = std::vector<std::string>;

/// Queries are aligned in batches of about this many scores, to bound the host's memory.
constexpr int64_t scores_at_once = int64_t{1} << 24;

Texts sequences_in(Device& device, const Array& array) {
    if (array.shape().empty() || array.shape().size() > 2) {
        throw_input_error("align: sequences are rows of character codes, not {}",
                          describe(array.shape()));
    }
    const HostArray codes = convert(download(device, array), DType::int32);
    const int64_t width = array.shape().back();
    Texts sequences(array.shape().size() == 2 ? array.shape()[0] : 1);
    int64_t at = 0;
    for (const int32_t code : codes.values<int32_t>()) {
        if (code != 0 && code != '*' && (code < 'A' || code > 'z' || std::isalpha(code) == 0)) {
            throw_input_error("align: {} is not the character code of a letter", code);
        }
        if (code != 0) sequences[at / width] += static_cast<char>(code);
        ++at;
    }
    return sequences;
}

OpResult run_align(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    if (options.find<double>("top"))
        throw_input_error("align: on arrays it gives every score, so it takes no 'top'");
    const Texts queries = sequences_in(device, in[0]);
    const Texts targets = sequences_in(device, in[1]);
    OpResult result = result_of({});
    const Scoring scoring = choose_scoring(options, queries, targets, result.notes);
    result.arrays.push_back(upload(device, alignment_scores(device, queries, targets, scoring)));
    return result;
}

Fasta load_fasta(const std::string& file, Texts& notes) {
    Fasta fasta = naming_file(file, [&] { return read_fasta(*open_data(file)); });
    for (const std::string& note : fasta.notes) notes.push_back(format_text("{}: {}", file, note));
    return fasta;
}

OpTable tabulate_hits(Device& device, const Texts& files, std::optional<DType> /*dtype*/,
                      const Options& options) {
    Texts notes;
    Fasta queries = load_fasta(files[0], notes);
    Fasta targets = load_fasta(files[1], notes);
    const Scoring scoring = choose_scoring(options, queries.sequences, targets.sequences, notes);
    const int64_t width = std::ssize(targets.sequences);
    const int64_t top = std::min<int64_t>(options.find<int>("top").value_or(INT32_MAX), width);
    require_between("align", "top", top, 1, INT32_MAX);

    std::vector<int32_t> hits;
    std::vector<double> numbers;
    std::vector<int32_t> order(width);
    for (std::span<const std::string> rest = queries.sequences; !rest.empty();) {
        const auto batch = rest.first(std::clamp<size_t>(scores_at_once / width, 1, rest.size()));
        const HostArray all = alignment_scores(device, batch, targets.sequences, scoring);
        for (size_t query = 0; query < batch.size(); ++query) {
            const auto scores = all.values<double>().subspan(query * width, width);
            std::iota(order.begin(), order.end(), 0);
            std::ranges::partial_sort(order, order.begin() + top, {}, [&](int32_t target) {
                return std::pair(-scores[target], target);
            });
            for (const int32_t target : std::span(order).first(top)) {
                hits.push_back(target);
                numbers.insert(numbers.end(),
                               {scores[target], static_cast<double>(batch[query].size()),
                                static_cast<double>(targets.sequences[target].size())});
            }
        }
        rest = rest.subspan(batch.size());
    }
    HostArray table({std::ssize(hits), 3}, numbers);
    const auto name_of_hit = [asked = std::move(queries.names), found = std::move(targets.names),
                              hits = std::move(hits), top](int64_t row, size_t column) {
        return column == 0 ? asked[row / top] : found[hits[row]];
    };
    return {{{"query", "target"},
             name_of_hit,
             {"score", "query_length", "target_length"},
             std::move(table)},
            notes};
}

}  // namespace

Op align_op() {
    const Scoring defaults;
    return {
        "align",
        "Smith-Waterman or Needleman-Wunsch scores, with the best hits first",
        {{"queries", "FASTA or FASTQ", true, OpInput::Kind::sequences},
         {"database", "FASTA or FASTQ", true, OpInput::Kind::sequences}},
        {"scores"},
        {choice_option("mode", {"local", "global"}),
         {"matrix", "A file in NCBI's layout, or blosum62", OptionType::text, std::string("auto")},
         {"match", "The score of equal letters, in place of a matrix", OptionType::real},
         {"mismatch", "The score of others", OptionType::real},
         {"gap-open", "The cost of a gap's first letter", OptionType::real, defaults.gap_open},
         {"gap-extend", "The cost of each further one", OptionType::real, defaults.gap_extend},
         {"top", "Hits to keep for each query; default: all", OptionType::integer}},
        run_align,
        false,
        tabulate_hits};
}

}  // namespace runnel
