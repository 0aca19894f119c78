#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/registry/op_declarations.hpp"
#include "runnel/solvers/pricing.hpp"

namespace runnel {
namespace {

using Names = std::vector<std::string>;

const Names term_names{"spot", "strike", "years", "rate", "volatility"};
const OpInput terms_input{
    "terms", "A table with the columns spot, strike, years, rate, volatility and perhaps dividend"};

bool names_dividend(const std::string& header) {
    std::string letters = lower_case(header);
    std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
    return listed("dividend dividends dividendyield dividendrate divyield", letters);
}

/// Adds the table's column of dividends to its values, if it has one that was not chosen.
void append_dividends(const std::string& source, Table& table) {
    TableText& text = table.text;
    std::vector<size_t> found;
    for (size_t column = 0; column < text.names.size(); ++column) {
        if (text.places[column] < 0 && names_dividend(text.names[column])) found.push_back(column);
    }
    if (found.empty()) return;
    if (found.size() > 1) {
        throw_input_error("{}: both '{}' and '{}' name the dividend yield; rename one", source,
                          text.names[found[0]], text.names[found[1]]);
    }
    const int64_t rows = table.values.shape()[0];
    const int64_t width = table.values.shape()[1];
    const HostArray terms = convert(table.values, DType::float64);
    std::vector<double> values;
    for (int64_t row = 0; row < rows; ++row) {
        const std::string cell = text.cell(row, found[0]);
        const std::optional<double> dividend = parse_number(cell);
        if (!dividend) {
            throw_input_error(
                "{}: line {}: dividend is '{}'; write a yield such as 0.02, or 0 for none", source,
                text.lines[row], cell);
        }
        const auto others = terms.values<double>().subspan(row * width, width);
        values.insert(values.end(), others.begin(), others.end());
        values.push_back(*dividend);
    }
    table.values = convert(HostArray({rows, width + 1}, values), table.values.dtype());
    text.places[found[0]] = static_cast<int32_t>(width);
}

/// Loads the `wanted` columns, and the dividend if there is one. An array counts as a bare table.
Table load_terms(const std::string& source, std::optional<DType> dtype, const Names& wanted) {
    std::optional<Table> table = load_table(source, {dtype.value_or(DType::float64), {}, wanted});
    // In a table without a header, an extra column could be a row number, so it is refused.
    const bool takes_more = !table || !table->text.names.empty();
    if (!table) {
        LoadedArray loaded = load_array(source, {dtype});
        table = Table{std::move(loaded.array), {}, std::move(loaded.notes)};
    }
    const Shape shape = table->values.shape();
    const int64_t more = shape.size() == 2 ? shape[1] - std::ssize(wanted) : -1;
    if (more < 0 || more > (takes_more ? 1 : 0)) {
        throw_input_error("{}: its numbers are {}, and should be rows of {}{}", source,
                          describe(shape), fmt::join(wanted, ", "),
                          takes_more ? " and perhaps dividend" : "; a dividend needs a header");
    }
    if (more == 0) append_dividends(source, *table);
    return std::move(*table);
}

void check_terms(const std::string& source, const Names& names, const HostArray& terms,
                 Table& table) {
    const std::span<const double> values = terms.values<double>();
    bool noted = false;
    for (size_t at = 0; at < values.size(); ++at) {
        const std::string& name = names[at % names.size()];
        const size_t row = at / names.size();
        const auto cell = [&] {
            const auto& lines = table.text.lines;
            return format_text("{}: {} {}: {} is {}", source, lines.empty() ? "row" : "line",
                               lines.empty() ? row + 1 : lines[row], name, values[at]);
        };
        if (!std::isfinite(values[at])) throw_input_error("{}, which is not finite", cell());
        if (name == "dividend" && std::abs(values[at]) >= 1) {
            throw_input_error("{}, but it is a yearly yield, with 0.02 for 2%, and not cash",
                              cell());
        }
        if (values[at] < 0 && !listed("rate dividend", name))
            throw_input_error("{}, and cannot be negative", cell());
        if (noted || std::abs(values[at]) < (name == "rate" ? 1 : 5) ||
            !listed("rate volatility", name))
            continue;
        table.notes.push_back(format_text("{}, which is {:g}% a year", cell(), 100 * values[at]));
        noted = true;
    }
}

/// The rows of `source` with their prices appended. A result replaces a column of the same name.
OpTable priced(Device& device, const std::string& source, std::optional<DType> dtype, Names wanted,
               const Names& results, const std::function<Array(const Array&)>& price) {
    Table table = load_terms(source, dtype, wanted);
    if (table.values.shape()[1] > std::ssize(wanted)) wanted.emplace_back("dividend");
    HostArray terms = convert(table.values, DType::float64);
    check_terms(source, wanted, terms, table);
    OpTable made{{wanted, {}, results, download(device, price(upload(device, table.values)))},
                 std::move(table.notes)};
    if (table.text.places.empty()) {
        made.records.text = [terms = std::move(terms), width = wanted.size()](int64_t row,
                                                                              size_t column) {
            return format_text("{}", terms.values<double>()[row * width + column]);
        };
        return made;
    }
    std::vector<size_t> kept;
    made.records.text_names.clear();
    for (size_t column = 0; column < table.text.places.size(); ++column) {
        const int32_t place = table.text.places[column];
        const std::string name = place >= 0                 ? wanted[place]
                                 : table.text.names.empty() ? ""
                                                            : table.text.names[column];
        if (std::ranges::count(results, lower_case(name)) > 0) {
            made.notes.push_back(format_text("{}: its column '{}' is replaced", source, name));
            continue;
        }
        kept.push_back(column);
        made.records.text_names.push_back(name);
    }
    made.records.text = [text = std::move(table.text), kept](int64_t row, size_t column) {
        return text.cell(row, kept[column]);
    };
    return made;
}

MonteCarloOptions monte_carlo_options(const Options& options) {
    return {options.get<Payoff>("payoff"), options.get<int>("paths"),
            options.get<int>("dates"),     options.find<double>("barrier"),
            options.get<bool>("discrete"), options.seed("seed")};
}

}  // namespace

Op black_scholes_op() {
    return {
        "black-scholes",
        "The prices and Greeks of European options",
        {terms_input},
        {"prices"},
        {flag_option("no-greeks", "Give call and put alone")},
        [](Device& device, OpInputs in, const Options& options, Backend) {
            return result_of({black_scholes(device, in[0], !options.get<bool>("no-greeks"))});
        },
        false,
        [](Device& device, const Names& files, std::optional<DType> dtype, const Options& options) {
            const bool greeks = !options.get<bool>("no-greeks");
            Names results{"call", "put",        "call_delta", "put_delta", "gamma",
                          "vega", "call_theta", "put_theta",  "call_rho",  "put_rho"};
            if (!greeks) results.resize(2);
            return priced(device, files[0], dtype, term_names, results,
                          [&](const Array& terms) { return black_scholes(device, terms, greeks); });
        }};
}

Op monte_carlo_op() {
    const MonteCarloOptions defaults;
    return {
        "monte-carlo",
        "The prices of European, Asian and barrier options, with standard errors",
        {terms_input},
        {"prices"},
        {choice_option("payoff", {"european", "asian", "geometric-asian", "up-and-out", "up-and-in",
                                  "down-and-out", "down-and-in"}),
         integer_option("paths", "For each option", defaults.paths),
         integer_option("dates", "In a path; the last is at expiry", defaults.dates),
         {"barrier", "For every row; default: the column barrier", OptionType::real},
         flag_option("discrete", "Watch the barrier on the dates alone"),
         seed_option()},
        [](Device& device, OpInputs in, const Options& options, Backend) {
            return result_of({monte_carlo(device, in[0], monte_carlo_options(options))});
        },
        false,
        [](Device& device, const Names& files, std::optional<DType> dtype, const Options& options) {
            const MonteCarloOptions chosen = monte_carlo_options(options);
            Names wanted = term_names;
            if (has_barrier(chosen.payoff) && !chosen.barrier) wanted.emplace_back("barrier");
            return priced(device, files[0], dtype, wanted,
                          {"call", "call_error", "put", "put_error"},
                          [&](const Array& terms) { return monte_carlo(device, terms, chosen); });
        }};
}

}  // namespace runnel
