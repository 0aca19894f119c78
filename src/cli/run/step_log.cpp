#include "cli/run/step_log.hpp"

#include <fstream>
#include <utility>

#include "cli/console.hpp"
#include "runnel/core/format.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel::cli {

StepLog::StepLog(std::filesystem::path path, std::string header, SkipRecord skip_record,
                 Communicator* ranks)
    : path_(std::move(path)),
      header_(std::move(header)),
      skip_record_(std::move(skip_record)),
      ranks_(ranks) {}

void StepLog::resume(int64_t step, const Matches& matches) {
    on_first_rank(ranks_, [&] { resume_file(step, matches); });
    last_step_ = from_first_rank(ranks_, std::vector{last_step_}).front();
}

void StepLog::resume_file(int64_t step, const Matches& matches) {
    if (!has_contents(path_)) return;
    std::ifstream input(path_, std::ios::binary);
    std::string header(header_.size(), '\0');
    bool is_log = input.read(header.data(), std::ssize(header)) && header == header_;
    int64_t kept_bytes = std::ssize(header_);
    int64_t last_record_bytes = 0;
    int64_t kept_step = -1;
    int64_t seen_step = -1;
    while (is_log) {
        const std::optional<int64_t> next = skip_record_(input);
        // A run that was killed may have left half a record at the end.
        if (!next && input.eof()) break;
        is_log = next && *next > seen_step;
        seen_step = next.value_or(-1);
        if (seen_step > step) continue;
        kept_step = seen_step;
        last_record_bytes = static_cast<int64_t>(input.tellg()) - kept_bytes;
        kept_bytes += last_record_bytes;
    }
    input.clear();
    const bool can_compare = matches && kept_step == step;
    if (is_log && can_compare) {
        std::string record(last_record_bytes, '\0');
        input.seekg(kept_bytes - last_record_bytes).read(record.data(), last_record_bytes);
        is_log = matches(record);
    }
    if (!is_log || kept_step < 0) return move_other_run_aside(path_);
    prepare_to_cut(path_, step, kept_step, seen_step, can_compare);
    file_.emplace(path_, kept_bytes);
    last_step_ = kept_step;
}

void StepLog::add(int64_t step, const std::string& record) {
    on_first_rank(ranks_, [&] {
        if (file_) return file_->append(record);
        PendingFile(path_, [&](std::ostream& output) { output << header_ << record; }).commit();
        file_.emplace(path_, std::ssize(header_) + std::ssize(record));
    });
    last_step_ = step;
}

void StepLog::sync() const {
    if (file_) file_->sync();
}

void move_other_run_aside(const std::filesystem::path& path) {
    note(move_aside(path, "is not the earlier part of what this run records"));
}

void prepare_to_cut(const std::filesystem::path& path, int64_t step, int64_t kept_step,
                    int64_t last_step, bool was_compared) {
    if (last_step <= step) return;
    if (was_compared) {
        return note(format_text("{} went on to step {}; this run replaces what follows step {}",
                                path.string(), last_step, step));
    }
    PendingFile copy(path);
    std::error_code error;
    copy_file(path, copy.temporary(), std::filesystem::copy_options::overwrite_existing, error);
    if (error) throw_write_error(path, error.value());
    copy.sync();
    const std::string moved = move_aside(
        path, format_text("has records after step {} that this run may not repeat", step));
    copy.commit();
    note(format_text("{}; a copy goes on from step {}", moved, kept_step));
}

}  // namespace runnel::cli
