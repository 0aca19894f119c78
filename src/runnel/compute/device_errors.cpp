#include "runnel/compute/device_errors.hpp"

#include <algorithm>
#include <utility>

namespace runnel {
namespace {

struct ErrorRecord {
    /// Counted from 1; 0 means that there is no error.
    int32_t source;
    DeviceErrors::Details details;
};

ErrorRecord read_error(const Array& record) {
    ErrorRecord error{};
    buffer_of(record).read(0, std::as_writable_bytes(std::span(&error, 1)));
    return error;
}

}  // namespace

const Array& DeviceErrors::record() {
    if (!record_) {
        const int64_t words = round_up(std::max<int64_t>(min_words_, sizeof(ErrorRecord) / 4), 4);
        record_ = Storage::array(DType::int32, Shape{words},
                                 std::make_shared<gl::Buffer>(context_, 4 * words));
        buffer_of(*record_).fill(0);
    }
    return *record_;
}

Arguments DeviceErrors::arguments_for(size_t source) {
    return {{"rn_errors", writes(record())}, {"rn_error_source", source + 1}};
}

Arguments DeviceErrors::watch(Thrower thrower) {
    sources_.push_back(std::move(thrower));
    return arguments_for(sources_.size() - 1);
}

Arguments DeviceErrors::watch(const std::string& message) {
    const auto [entry, is_new] = source_of_message_.try_emplace(message, sources_.size());
    if (is_new) sources_.emplace_back([message](const Details&) { throw RunError(message); });
    return arguments_for(entry->second);
}

void DeviceErrors::check() {
    if (sources_.empty()) return;
    const ErrorRecord error = read_error(record());
    if (error.source != 0) sources_.at(error.source - 1)(error.details);
}

void DeviceErrors::check_once() {
    try {
        check();
    } catch (...) {
        buffer_of(record()).write(0, std::array<std::byte, sizeof(ErrorRecord)>{});
        throw;
    }
}

void DeviceErrors::check_and_reset() {
    if (sources_.empty()) return;
    const ErrorRecord error = read_error(record());
    const std::vector<Thrower> sources = std::exchange(sources_, {});
    source_of_message_.clear();
    if (error.source == 0) return;
    buffer_of(record()).fill(0);
    sources.at(error.source - 1)(error.details);
}

}  // namespace runnel
