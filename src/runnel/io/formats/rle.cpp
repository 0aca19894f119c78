#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/arrays/array_builder.hpp"
#include "runnel/io/formats/formats.hpp"
#include "runnel/io/streams/text_reader.hpp"

namespace runnel {
namespace {

constexpr int64_t max_cells = int64_t{1} << 30;

struct Pattern {
    int64_t width = 0;
    int64_t height = 0;
    std::string rule;
    /// Everything before the '!', without blanks and line breaks.
    std::string runs;
};

int64_t header_length(std::string_view text) {
    const std::optional<double> length = parse_number(text);
    if (!length || *length != std::trunc(*length))
        throw_input_error("'{}' in its header is not a size", text);
    return static_cast<int64_t>(std::clamp<double>(*length, 0, max_cells + 1));
}

void read_header(std::string_view line, Pattern& pattern) {
    for (size_t equals = 0; (equals = line.find('=')) != std::string_view::npos;) {
        const std::string key = lower_case(trim(line.substr(0, equals)));
        line.remove_prefix(equals + 1);
        // A rule may hold commas ("B3/S23:T40,30"), so a value ends only where a key starts.
        const size_t comma = line.rfind(',', line.find('='));
        const bool last = line.find('=') == std::string_view::npos && !line.ends_with(',');
        const std::string_view value = trim(line.substr(0, last ? line.size() : comma));
        if (key == "x") pattern.width = header_length(value);
        if (key == "y") pattern.height = header_length(value);
        if (key == "rule") pattern.rule = value;
        if (last || comma == std::string_view::npos) return;
        line.remove_prefix(comma + 1);
    }
}

Pattern read_pattern(std::istream& input) {
    Pattern pattern;
    TextReader reader(input);
    std::string text;
    for (int64_t number = 1; reader.read_line(text); ++number) {
        const std::string_view line = trim(text);
        if (line.starts_with("#r ") && line.find('/') != std::string_view::npos) {
            pattern.rule = trim(line.substr(2));
        }
        const std::string_view content = trim(line.substr(0, line.find('#')));
        if (pattern.runs.empty() && content.find('=') < content.find('!')) {
            read_header(content, pattern);
            continue;
        }
        for (const char symbol : content) {
            if (symbol == '!') return pattern;
            if (symbol == ' ' || symbol == '\t') continue;
            if (std::isalnum(static_cast<unsigned char>(symbol)) == 0 && symbol != '$' &&
                symbol != '.') {
                throw_input_error("line {} is not part of a Life pattern: '{:.40}'", number,
                                  content);
            }
            pattern.runs += symbol;
        }
    }
    throw_input_error("it is cut off, or not a Life pattern: there is no closing '!'");
}

/// Refuses a multi-state file. Those write their states as . A B C, so a B there is not dead.
void require_two_states(const std::string& runs) {
    const bool lettered = runs.find_first_of("boO") == std::string::npos ||
                          runs.find_first_of(".A") != std::string::npos;
    const size_t other = runs.find_first_not_of(lettered ? "0123456789$.Abo" : "0123456789$bBoO");
    if (other != std::string::npos) {
        throw_input_error(
            "it has cells in state '{}'; multi-state patterns are not supported, only b and o",
            runs[other]);
    }
}

/// Calls `visit(y, x, length)` for each run of live cells.
template <typename Visitor>
void for_each_live_run(const std::string& runs, const Visitor& visit) {
    int64_t x = 0;
    int64_t y = 0;
    std::optional<int64_t> count;
    for (const char symbol : runs) {
        if (symbol >= '0' && symbol <= '9') {
            count = std::min(count.value_or(0) * 10 + (symbol - '0'), max_cells + 1);
            continue;
        }
        const int64_t length = count.value_or(1);
        count.reset();
        if (length == 0) throw_input_error("row {} has a run of length 0", y + 1);
        if ((symbol == '$' ? y : x) + length > max_cells) {
            throw_input_error("row {} has a run past the limit of {} cells", y + 1, max_cells);
        }
        if (symbol == 'o' || symbol == 'O' || symbol == 'A') visit(y, x, length);
        x = symbol == '$' ? 0 : x + length;
        if (symbol == '$') y += length;
    }
}

/// The header's size, grown to hold every live cell.
Shape shape_of(const Pattern& pattern, std::vector<std::string>& notes) {
    Shape live{0, 0};
    for_each_live_run(pattern.runs, [&](int64_t y, int64_t x, int64_t length) {
        live = {y + 1, std::max(live[1], x + length)};
    });
    const Shape stated{pattern.height, pattern.width};
    Shape shape{std::max(live[0], stated[0]), std::max(live[1], stated[1])};
    // A stated side past the limit is a bug of the program that wrote it, so it is ignored.
    if (std::max(stated[0], stated[1]) > max_cells) shape = live;
    if (shape[0] * shape[1] > max_cells) {
        throw_input_error("its {} cells are past the limit of {}", describe(shape), max_cells);
    }
    if (shape != stated && stated != Shape{0, 0}) {
        notes.push_back(format_text("the size in its header is wrong; using x = {}, y = {}",
                                    shape[1], shape[0]));
    }
    return shape;
}

/// Writes runs in lines of the customary 70 characters.
class RunWriter {
public:
    explicit RunWriter(std::ostream& output) : output_(output) {}

    void write(int64_t length, char symbol) {
        if (length == 0) return;
        const std::string run = (length > 1 ? std::to_string(length) : "") + symbol;
        if (column_ + run.size() > 70) {
            output_ << '\n';
            column_ = 0;
        }
        output_ << run;
        column_ += run.size();
    }

private:
    std::ostream& output_;
    size_t column_ = 0;
};

}  // namespace

LoadedArray read_rle(std::istream& input, const LoadOptions& options) {
    const Pattern pattern = read_pattern(input);
    require_two_states(pattern.runs);
    std::vector<std::string> notes;
    const Shape shape = shape_of(pattern, notes);

    HostArray cells = ArrayBuilder(options.dtype.value_or(DType::int32), shape).finish();
    visit_dtype(cells.dtype(), [&]<typename Cell>(Cell) {
        const std::span<Cell> values = cells.values<Cell>();
        for_each_live_run(pattern.runs, [&](int64_t y, int64_t x, int64_t length) {
            std::ranges::fill(values.subspan(y * shape[1] + x, length), Cell{1});
        });
    });
    LoadedArray loaded{std::move(cells), Content::pattern, {}, std::move(notes)};
    if (!pattern.rule.empty()) loaded.params["rule"] = pattern.rule;
    return loaded;
}

void write_rle(std::ostream& output, const HostArray& cells, const std::string& rule) {
    const int64_t height = cells.shape()[0];
    const int64_t width = cells.shape()[1];
    output << format_text("x = {}, y = {}{}{}\n", width, height,
                          rule.empty() ? "" : ", rule = ", rule);
    RunWriter runs(output);
    visit_real_values(cells, [&](auto values) {
        int64_t written_row = 0;
        for (int64_t y = 0; y < height; ++y) {
            const auto row = values.subspan(y * width, width);
            for (int64_t x = 0, end = 0; x < width; x = end) {
                if (row[x] != 0 && row[x] != 1) {
                    throw_input_error(
                        "a pattern holds only 0 and 1, but the value at [{}, {}] is {}", y, x,
                        row[x]);
                }
                while (end < width && row[end] == row[x]) ++end;
                if (row[x] == 0 && end == width) break;
                runs.write(y - std::exchange(written_row, y), '$');
                runs.write(end - x, row[x] == 0 ? 'b' : 'o');
            }
        }
    });
    runs.write(1, '!');
    output << '\n';
}

}  // namespace runnel
