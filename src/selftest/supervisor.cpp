#include "selftest/supervisor.hpp"

#include <cmath>
#include <span>

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "selftest/child_process.hpp"

// The child sends {"opened", description}, and then {"found", form, error} for each check. After an
// exception it sends {"refused" or "threw", message} and ends, since its device may be unusable.

namespace runnel::selftest {
namespace {

void run_in_child(std::span<const Check> checks, const Supervision& supervision,
                  const ChildProcess::Send& send) {
    try {
        Device device(supervision.device);
        send({"opened", supervision.describe_device(device.engine().capabilities())});
        for (const Check& check : checks) {
            const Finding finding = check.run(device);
            device.finish();
            device.engine().pool().release();
            send({"found", finding.form, format_text("{}", finding.error)});
        }
    } catch (const InputError& error) {
        send({"refused", error.what()});
    } catch (const std::exception& error) {
        send({"threw", error.what()});
    }
}

Clock::time_point after(double seconds) {
    return Clock::now() +
           std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

class Supervisor {
public:
    Supervisor(const Checks& checks, const Supervision& supervision)
        : checks_(checks), supervision_(supervision), deadline_(after(supervision.total_seconds)) {}

    void run() {
        const Message opening = start_child(0);
        if (opening[0] == "refused") throw InputError(opening[1]);
        if (opening[0] == "late") throw_run_error("the device did not open in time");
        if (opening[0] != "opened") throw RunError(opening[1]);
        supervision_.on_device(opening[1]);
        for (size_t index = 0; index < checks_.size(); ++index)
            supervision_.on_outcome(checks_[index], outcome_of(index));
    }

private:
    /// Stands in for the child's next message if none comes: "late" at the deadline, or "threw".
    Message next_message() {
        const Clock::time_point limit = after(supervision_.check_seconds);
        if (const auto message = child_->receive(std::min(limit, deadline_))) return *message;
        if (!child_->ending().empty()) return {"threw", "the process ended: " + child_->ending()};
        if (deadline_ <= limit) return {"late", ""};
        return {"threw", format_text("no answer after {} s", supervision_.check_seconds)};
    }

    Message start_child(size_t first) {
        child_.emplace([&](const ChildProcess::Send& send) {
            run_in_child(std::span(checks_).subspan(first), supervision_, send);
        });
        return next_message();
    }

    Outcome outcome_of(size_t index) {
        const Clock::time_point began = Clock::now();
        if (began >= deadline_) return {};
        Message message = child_ ? next_message() : start_child(index);
        if (message[0] == "opened") message = next_message();
        Outcome outcome{.seconds = std::chrono::duration<double>(Clock::now() - began).count()};
        if (message[0] == "found") {
            const double error = parse_number(message[2]).value_or(HUGE_VAL);
            outcome.finding = {message[1], error};
            outcome.verdict = error <= checks_[index].tolerance ? Verdict::passed : Verdict::failed;
            return outcome;
        }
        child_.reset();
        outcome.verdict = message[0] == "late" ? Verdict::not_reached : Verdict::failed;
        outcome.problem = message[1];
        return outcome;
    }

    const Checks& checks_;
    const Supervision& supervision_;
    Clock::time_point deadline_;
    std::optional<ChildProcess> child_;
};

}  // namespace

void supervise(const Checks& checks, const Supervision& supervision) {
    Supervisor(checks, supervision).run();
}

}  // namespace runnel::selftest
