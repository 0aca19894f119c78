#include "runnel/sketch/passes/group_watch.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/state/faults.hpp"

namespace runnel {

/// The start of the groups' part of the record. A least value is held as INT32_MAX minus it, and 0
/// means that there is none.
struct GroupWatch::Findings {
    int32_t shared_words;
    /// The least group whose threads disagree on a barrier, times the barriers, plus that barrier.
    int32_t split_group;
    int32_t racing_group;
    /// For reads, atomics and writes, the least and greatest access to the word of the wanted race.
    std::array<std::array<int32_t, 2>, 3> witnesses;
};

struct GroupWatch::Access {
    static constexpr int site_bits = 20;

    int thread;
    int site;
    std::string_view verb;

    /// The accesses of one kind, from a pair of `Findings::witnesses`.
    static std::vector<Access> of(const std::array<int32_t, 2>& witnesses, std::string_view verb) {
        std::vector<Access> found;
        if (witnesses[1] == 0) return found;
        for (const int32_t witness : {INT32_MAX - witnesses[0], witnesses[1]})
            found.push_back({witness >> site_bits, witness % (1 << site_bits), verb});
        return found;
    }
};

namespace {

constexpr int64_t findings_words = 9;
constexpr int64_t clearing_threads = 256;

}  // namespace

GroupWatch::GroupWatch(State& state, const BoundPass& pass, const CheckedShader& checked,
                       const Kernel& kernel)
    : state_(state),
      pass_(pass),
      checked_(checked),
      kernel_(kernel),
      shared_words_(state.device.engine().capabilities().limits.shared_bytes / 4) {
    static_assert(sizeof(Findings) == 4 * findings_words);
}

std::vector<RawDispatch> GroupWatch::split(const std::vector<RawDispatch>& dispatches) const {
    std::vector<RawDispatch> parts;
    for (const RawDispatch& whole : dispatches) {
        const auto [width, height, depth] = whole.groups;
        const int64_t room = (group_record_words - findings_words) / group_words();
        for (const IndexRange& z :
             split_evenly({0, depth}, std::max<int64_t>(1, room / width / height))) {
            for (const IndexRange& y :
                 split_evenly({0, height}, std::max<int64_t>(1, room / width))) {
                for (const IndexRange& x : split_evenly({0, width}, room)) {
                    const auto [left, top, front] = whole.first_group;
                    parts.push_back(
                        {{left + x.first, top + y.first, front + z.first},
                         {x.count, y.count, z.count},
                         whole.count / (width * height * depth) * x.count * y.count * z.count});
                }
            }
        }
    }
    return parts;
}

GroupWatch::Findings GroupWatch::run(const RawDispatch& box, Arguments arguments,
                                     std::array<int, 2> wanted_race) {
    const Array& record = state_.errors.record();
    const int64_t words =
        findings_words + box.groups[0] * box.groups[1] * box.groups[2] * group_words();
    state_.device.engine()
        .kernel("sketch/passes/clear_marks.comp", {})
        .dispatch_linear(ceil_div(words, clearing_threads), {{"record", writes(record)},
                                                             {"first_word", first_group_word()},
                                                             {"word_count", words}});
    arguments.push_back({"rn_group_words", group_words()});
    arguments.push_back({"rn_wanted_race", wanted_race});
    kernel_.dispatch(box.groups, arguments);
    Findings found{};
    buffer_of(record).read(4 * first_group_word(), std::as_writable_bytes(std::span(&found, 1)));
    return found;
}

std::array<int32_t, 3> GroupWatch::cell_of(const RawDispatch& box, int group, int thread) const {
    const std::array<int, 3> size = kernel_.group_size();
    std::array<int32_t, 3> cell{};
    for (size_t axis = 0; axis < cell.size(); ++axis) {
        const auto groups = static_cast<int>(box.groups[axis]);
        cell[axis] = (static_cast<int>(box.first_group[axis]) + group % groups) * size[axis] +
                     thread % size[axis];
        group /= groups;
        thread /= size[axis];
    }
    return cell;
}

void GroupWatch::fail(int site, const std::array<int32_t, 3>& cell, int64_t step,
                      const std::string& problem) {
    failures_.push_back(
        {.line = checked_.site(site).line,
         .problem = format_text("at step {}, cell {}, '{}' {}", step,
                                describe_cell(cell, pass_.grid.rank), pass_.name, problem),
         .field = pass_.shown_field,
         .cell = cell});
}

void GroupWatch::dispatch(const RawDispatch& box, Arguments arguments, int64_t step) {
    if (!failures_.empty()) return;
    const Findings found = run(box, arguments, {-1, -1});
    // A run on cells that other ranks are yet to send is not the real one.
    if (state_.is_rehearsing) return;
    if (found.split_group != 0) {
        const auto barriers = static_cast<int>(checked_.barriers.size());
        const int split = INT32_MAX - found.split_group;
        fail(checked_.barriers[split % barriers], cell_of(box, split / barriers, 0), step,
             "has threads in this cell's group that reach this barrier() more often than others. "
             "All of them must reach it together, so none may return before it");
    } else if (found.racing_group != 0) {
        explain_race(box, std::move(arguments), INT32_MAX - found.racing_group, step);
    }
    shared_words_ = std::min<int64_t>(shared_words_, found.shared_words);
}

void GroupWatch::explain_race(const RawDispatch& box, Arguments arguments, int group,
                              int64_t step) {
    std::array<int32_t, 2> race{};
    buffer_of(state_.errors.record())
        .read(4 * (first_group_word() + findings_words + group * group_words()),
              std::as_writable_bytes(std::span(race)));
    for (Argument& argument : arguments) {
        if (argument.name == "rn_print_room") argument.value = UniformValue(-1);
    }
    const Findings again = run(box, std::move(arguments), {group, INT32_MAX - race[0]});
    const std::vector<Access> reading = Access::of(again.witnesses[0], "reads");
    const std::vector<Access> atomic = Access::of(again.witnesses[1], "atomically changes");
    const std::vector<Access> writing = Access::of(again.witnesses[2], "writes");
    const auto report = [&](const Access& first, const Access& second) {
        const CheckSite& other = checked_.site(second.site);
        const std::array<int32_t, 3> cell = cell_of(box, group, second.thread);
        fail(first.site, cell_of(box, group, first.thread), step,
             format_text(
                 "has a race on shared memory: it {} a word of '{}' that cell {} {} in line {}, "
                 "with no barrier() between",
                 first.verb, other.name, describe_cell(cell, pass_.grid.rank), second.verb,
                 other.line.origin.line));
        failures_.push_back(
            {.line = other.line,
             .problem = format_text("here cell {} {} that word",
                                    describe_cell(cell, pass_.grid.rank), second.verb)});
    };
    for (const auto& [firsts, seconds] : {std::pair(&writing, &reading),
                                          {&writing, &writing},
                                          {&writing, &atomic},
                                          {&atomic, &reading}}) {
        for (const Access& first : *firsts) {
            for (const Access& second : *seconds) {
                if (first.thread != second.thread) return report(first, second);
            }
        }
    }
    // The second run went another way, as it may if an index comes from an atomic.
    fail(race[1], cell_of(box, group, 0), step,
         format_text(
             "has a race on shared memory: another thread of this cell's group uses the same "
             "word of '{}', with no barrier() between",
             checked_.site(race[1]).name));
}

}  // namespace runnel
