#include "runnel/sketch/codegen/debug_notes.hpp"

#include <algorithm>
#include <bit>

#include "runnel/compute/engine.hpp"
#include "runnel/core/named.hpp"

namespace runnel {
namespace {

using Cell = std::array<int32_t, 3>;

// The layouts are those of sketch/codegen/debug.glsl.

struct Header {
    /// The words of the DeviceErrors record, which the notes follow.
    std::array<int32_t, 9> fault;
    int32_t prints;
    std::array<uint32_t, 2> dropped;
    int32_t failures;
    int32_t lowest_failure;
    int32_t has_suspect_values;
    int32_t pair_origin;
    std::array<int32_t, 16> shared_origins;

    bool operator==(const Header&) const = default;
};

struct Value {
    /// The count of components, plus 8 times the family: float, double, int or uint.
    int32_t tag;
    std::array<uint32_t, 4> low_words;
    std::array<uint32_t, 4> high_words;
};

struct Note {
    /// The index of a DebugCall. Below 0, -1 - (2 * field) is a stray access, and the next a trap.
    int32_t site;
    int32_t line;
    Cell cell;
    std::array<Value, max_printed_values> values;
};

/// The site of a stray index or texel, whose `line` is the number of a CheckSite.
constexpr int32_t stray_access_site = -0x40000000;

/// A failure takes a note only if its cell is the lowest so far, so few are needed.
constexpr int64_t failure_notes = 1024;

PrintedValue decode(const Value& value) {
    const int family = value.tag / 8;
    PrintedValue printed{static_cast<PrintedValue::Kind>(std::min(family, 2))};
    for (int index = 0; index < value.tag % 8; ++index) {
        const uint32_t low = value.low_words.at(index);
        const std::array<double, 4> readings{
            std::bit_cast<float>(low),
            std::bit_cast<double>(uint64_t{value.high_words.at(index)} << 32U | low),
            static_cast<double>(std::bit_cast<int32_t>(low)), static_cast<double>(low)};
        printed.components.push_back(readings.at(family));
    }
    return printed;
}

class Reader {
public:
    Reader(State& state, const BoundPass& pass, const CheckedShader& checked, int64_t step)
        : state_(state), pass_(pass), checked_(checked), shader_(checked.shader), step_(step) {}

    /// Reads notes, sorted by cell. One cell's stay in the order that it made them.
    std::vector<Note> notes(int64_t first, int64_t count) const {
        std::vector<Note> found(count);
        buffer_of(state_.errors.record())
            .read(static_cast<int64_t>(sizeof(Header) + first * sizeof(Note)),
                  std::as_writable_bytes(std::span(found)));
        std::ranges::stable_sort(found, {}, [](const Note& note) {
            return Cell{note.cell[2], note.cell[1], note.cell[0]};
        });
        return found;
    }

    std::string printed_line(const Note& note) const {
        const Origin origin = line_of(note).origin;
        return format_text("{}:{}: {}: {}", origin.file, origin.line, when(note), message(note));
    }

    FailedCheck failure(const Note& note) const {
        FailedCheck failed{.field = pass_.shown_field, .cell = note.cell};
        if (pass_.kind == PassKind::shadertoy)
            failed.cell[1] = static_cast<int32_t>(pass_.grid.size[1]) - 1 - note.cell[1];
        std::string problem;
        if (note.site == stray_access_site) {
            const CheckSite& site = checked_.site(note.line);
            failed.kind = FailedCheck::Kind::stray_access;
            failed.line = site.line;
            problem = stray_access(note, site);
        } else if (note.site >= 0) {
            const std::string words = message(note);
            failed.line = line_of(note);
            problem = format_text("fails assert({}){}{}", call(note).condition,
                                  words.empty() ? "" : ": ", words);
        } else if (const Field& named = state_.fields.at((-1 - note.site) / 2);
                   note.site % 2 != 0) {
            failed.line = line_of(note);
            problem = stray_access(note, named);
        } else {
            return trapped(note, named, std::move(failed));
        }
        failed.problem = format_text("at {}, '{}' {}", when(note), pass_.name, problem);
        return failed;
    }

private:
    FailedCheck trapped(const Note& note, const Field& field, FailedCheck failed) const {
        failed.kind = FailedCheck::Kind::not_finite;
        failed.line = note.line == 0 ? line_that_sets(field) : line_of(note);
        failed.origin = std::bit_cast<int32_t>(note.values[2].low_words[0]);
        if (find_named(pass_.written, field.name()) != nullptr) failed.field = field.name();
        const std::string value = decode(note.values[0]).exact_text();
        // The user wrote neither a scratch field nor its pass. Its doc says what it holds.
        failed.problem =
            field.spec().is_scratch && !field.spec().doc.empty()
                ? format_text("at {}, {} becomes {}", when(note), field.spec().doc, value)
                : format_text("at {}, '{}' sets '{}' to {}; it was {}", when(note), pass_.name,
                              field.name(), value, decode(note.values[1]).exact_text());
        return failed;
    }

    const DebugCall& call(const Note& note) const { return pass_.code.debug_calls.at(note.site); }

    bool is_cube_pass() const {
        return std::ranges::any_of(state_.sketch.step, [&](const PassSpec& spec) {
            const auto* shadertoy = spec.as<ShadertoyPassSpec>();
            return spec.name == pass_.name && shadertoy != nullptr && shadertoy->is_cube;
        });
    }

    std::string when(const Note& note) const {
        if (!is_cube_pass()) {
            return format_text("step {}, cell {}", step_,
                               describe_cell(note.cell, pass_.grid.rank));
        }
        constexpr std::array faces{"+x", "-x", "+y", "-y", "+z", "-z"};
        const auto side = static_cast<int32_t>(pass_.grid.size[0]);
        return format_text("step {}, cell {} of face {}", step_,
                           describe_cell({note.cell[0], note.cell[1] % side}, 2),
                           faces.at(note.cell[1] / side));
    }

    SourceLine line_of(const Note& note) const {
        const SourceLine* line = shader_.line(note.line);
        return line != nullptr ? *line : shader_.lines().back();
    }

    /// The line that sets the field. If several do, the line of the function that they are in.
    SourceLine line_that_sets(const Field& field) const {
        const auto& sets = pass_.code.sets;
        return sets.count(field.name()) == 1 ? sets.find(field.name())->second
                                             : shader_.lines().back();
    }

    std::string message(const Note& note) const {
        const PrintFormat& format = call(note).format;
        std::vector<PrintedValue> values;
        values.reserve(format.value_count());
        for (size_t index = 0; index < format.value_count(); ++index) {
            values.push_back(decode(note.values.at(index)));
        }
        return format.fill(values);
    }

    static std::string stray_access(const Note& note, const CheckSite& site) {
        using Numbers = std::array<int32_t, 4>;
        const auto at = std::bit_cast<Numbers>(note.values[0].low_words);
        const auto size = std::bit_cast<Numbers>(note.values[1].low_words);
        if (site.kind == CheckSite::Kind::index || site.kind == CheckSite::Kind::unsigned_index) {
            const int64_t index =
                site.kind == CheckSite::Kind::index ? at[0] : int64_t{note.values[0].low_words[0]};
            return format_text("indexes {} at {}, outside its size of {}", site.name, index,
                               size[0]);
        }
        if (at[3] < 0 || at[3] >= size[3]) {
            return format_text("fetches level {} of {}, which has {} level{}", at[3], site.name,
                               size[3], size[3] == 1 ? "" : "s");
        }
        const int axes = site.kind == CheckSite::Kind::texel_2d ? 2 : 3;
        return format_text("fetches texel {} of {}, outside its size of {}{}",
                           describe_cell({at[0], at[1], at[2]}, axes), site.name,
                           describe_cell({size[0], size[1], size[2]}, axes),
                           at[3] == 0 ? "" : format_text(" at level {}", at[3]));
    }

    static std::string stray_access(const Note& note, const Field& field) {
        const Grid grid = field.whole_grid();
        PrintedValue place = decode(note.values[0]);
        place.components.resize(grid.rank);
        return format_text(
            "reaches '{}' at {}, outside its size of {}; state a boundary for it if that is meant",
            field.name(), place.exact_text(),
            PrintedValue{PrintedValue::Kind::integer,
                         {grid.size.begin(), grid.size.begin() + grid.rank}}
                .exact_text());
    }

    State& state_;
    const BoundPass& pass_;
    const CheckedShader& checked_;
    const Shader& shader_;
    int64_t step_;
};

}  // namespace

int64_t debug_record_words() {
    return first_group_word() + group_record_words;
}

int64_t first_group_word() {
    return (sizeof(Header) + (failure_notes + max_printed_lines) * sizeof(Note)) / 4;
}

void add_debug_lists(Slots& slots, Lists& lists) {
    slots["NOTEWORDS"] = std::to_string(sizeof(Note) / 4);
    slots["GROUPRECORD"] = std::to_string(first_group_word());
    slots["ARITHMETIC"] = std::to_string(arithmetic_origin);
    slots["FAILURENOTES"] = std::to_string(failure_notes);
    const std::map<std::string, std::string> vectors{
        {"float", "vec"}, {"double", "dvec"}, {"int", "ivec"}, {"uint", "uvec"}, {"bool", "bvec"}};
    for (const auto& [scalar, vector] : vectors) {
        for (int count = 1; count <= 4; ++count) {
            lists["PRINTABLE"].push_back(
                {{"TYPE", count == 1 ? scalar : vector + std::to_string(count)},
                 {"COUNT", std::to_string(count)},
                 {"FOUR", scalar == "bool" ? "ivec4" : vector + "4"},
                 {"PADDING", padding_to_four(count)}});
        }
    }
}

DebugFindings read_debug_notes(State& state, const BoundPass& pass, const CheckedShader& checked,
                               int64_t step) {
    gl::Buffer& record = buffer_of(state.errors.record());
    Header header{};
    record.read(0, std::as_writable_bytes(std::span(&header, 1)));
    if (header == Header{}) return {};

    const Reader reader(state, pass, checked, step);
    DebugLog& log = *state.debug;
    for (const Note& note : reader.notes(failure_notes, header.prints)) {
        log.lines.push_back(reader.printed_line(note));
    }
    log.room -= header.prints;
    log.dropped += std::bit_cast<int64_t>(header.dropped);
    const std::vector<Note> failures =
        reader.notes(0, std::min<int64_t>(header.failures, failure_notes));

    const auto clear = [&] { record.write(0, std::array<std::byte, sizeof(Header)>{}); };
    try {
        state.check_errors();
    } catch (...) {
        clear();
        throw;
    }
    clear();
    DebugFindings findings{.has_suspect_values = header.has_suspect_values != 0,
                           .pair_origin = header.pair_origin};
    if (!failures.empty()) findings.failure = reader.failure(failures.front());
    return findings;
}

}  // namespace runnel
