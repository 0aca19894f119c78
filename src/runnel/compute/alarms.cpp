#include "runnel/compute/alarms.hpp"

#include <algorithm>
#include <utility>

namespace runnel {
namespace {

constexpr int max_messages = 256;

}  // namespace

Arguments Alarms::arm(const std::string& message) {
    if (!flags_) {
        flags_ = Storage::array(DType::int32, Shape{max_messages},
                                std::make_shared<gl::Buffer>(context_, 4 * max_messages));
        buffer_of(*flags_).fill(0);
    }
    if (armed_.size() == max_messages) check();
    const auto slot = std::ranges::find(armed_, message) - armed_.begin();
    if (slot == std::ssize(armed_)) armed_.push_back(message);
    return {{"rn_alarms", writes(*flags_)}, {"rn_alarm", slot}};
}

void Alarms::check() {
    if (!flags_ || armed_.empty()) return;
    const std::vector<std::string> messages = std::exchange(armed_, {});
    std::vector<int32_t> raised(messages.size());
    buffer_of(*flags_).read(0, std::as_writable_bytes(std::span(raised)));
    const auto first = std::ranges::find(raised, 1);
    if (first == raised.end()) return;
    buffer_of(*flags_).fill(0);
    throw RunError(messages[first - raised.begin()]);
}

}  // namespace runnel
