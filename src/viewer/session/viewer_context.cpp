#include "viewer/session/viewer_context.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/exit_status.hpp"

namespace runnel::viewer {
namespace {

constexpr size_t max_errors = 20;
constexpr double notice_seconds = 8;

}  // namespace

bool ViewerContext::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const CheckFailure& failed) {
        failure = failed;
        show_error(failed.what());
    } catch (const std::bad_alloc&) {
        show_error("this machine ran out of memory");
    } catch (const std::exception& error) {
        show_error(error.what());
    }
    return false;
}

void ViewerContext::later(std::function<void()> action, const std::string& activity) {
    pending_.push_back(std::move(action));
    if (!activity.empty()) activity_ = activity;
}

void ViewerContext::run_pending() {
    activity_.clear();
    while (!pending_.empty()) {
        const std::function<void()> action = std::move(pending_.front());
        pending_.pop_front();
        attempt(action);
    }
}

void ViewerContext::show_error(const std::string& message) {
    if (std::ranges::count(errors_, message) > 0) return;
    print_error(message.c_str());
    errors_.insert(errors_.begin(), message);
    if (errors_.size() > max_errors) errors_.pop_back();
}

void ViewerContext::notify(const std::string& message) {
    notice_ = message;
    notice_time_ = now();
}

std::string ViewerContext::notice() const {
    return now() - notice_time_ < notice_seconds ? notice_ : "";
}

}  // namespace runnel::viewer
