#include "runnel/library/live_frame.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "runnel/library/live_sketch.hpp"

// A message is its header's length, the header as JSON, and then the bytes of any arrays.

namespace runnel {
namespace {

using nlohmann::json;

/// Raise this with any change here or in live_sketch.cpp: the module may find a viewer of another
/// release on the PATH.
constexpr int live_protocol = 2;

void send_bytes(int descriptor, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::send(descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return;
        if (count > 0) bytes = bytes.subspan(count);
    }
}

bool receive_bytes(int descriptor, std::span<std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = recv(descriptor, bytes.data(), bytes.size(), 0);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) bytes = bytes.subspan(count);
    }
    return true;
}

void send_header(int descriptor, json header) {
    header["protocol"] = live_protocol;
    const std::string text = header.dump(-1, ' ', false, json::error_handler_t::replace);
    const auto length = static_cast<uint32_t>(text.size());
    std::string message(reinterpret_cast<const char*>(&length), sizeof length);
    message += text;
    send_bytes(descriptor, std::as_bytes(std::span(message)));
}

std::optional<json> receive_header(int descriptor) {
    uint32_t length = 0;
    if (!receive_bytes(descriptor, std::as_writable_bytes(std::span(&length, 1))))
        return std::nullopt;
    std::string text(length, '\0');
    if (!receive_bytes(descriptor, std::as_writable_bytes(std::span(text)))) return std::nullopt;
    json header = json::parse(text);
    if (header.at("protocol") != live_protocol)
        throw_run_error("runnel-viewer and the Python module are of different releases");
    return header;
}

json request_to_json(const LiveRequest& request) {
    return {{"field", request.field}, {"member", request.member}};
}

LiveRequest request_from_json(const json& request) {
    return {request.at("field"), request.at("member")};
}

}  // namespace

LiveSocket::~LiveSocket() {
    close(descriptor_);
}

void LiveSocket::shut_down() const {
    shutdown(descriptor_, SHUT_RDWR);
}

bool LiveSocket::has_news() const {
    pollfd waiting{.fd = descriptor_, .events = POLLIN};
    return poll(&waiting, 1, 0) > 0;
}

void LiveSocket::send(const LiveRequest& request) const {
    send_header(descriptor_, request_to_json(request));
}

std::optional<LiveRequest> LiveSocket::receive_request() const {
    const std::optional<json> header = receive_header(descriptor_);
    return header ? std::optional(request_from_json(*header)) : std::nullopt;
}

void LiveSocket::send(const LiveFrame& frame) const {
    json header{{"request", request_to_json(frame.request)},
                {"sketch", sketch_to_json(frame.sketch)},
                {"step", frame.step},
                {"time", frame.time},
                {"params", frame.params},
                {"members", frame.members},
                {"error", frame.error}};
    for (const auto& [name, value] : frame.metrics)
        header["metrics"].push_back({{"name", name}, {"value", real_to_json(value)}});
    for (const auto& [name, array] : frame.values) {
        header["values"].push_back(
            {{"name", name}, {"dtype", name_of(array.dtype())}, {"shape", array.shape()}});
    }
    send_header(descriptor_, std::move(header));
    for (const auto& [name, array] : frame.values) send_bytes(descriptor_, array.bytes());
}

std::optional<LiveFrame> LiveSocket::receive_frame() const {
    const std::optional<json> header = receive_header(descriptor_);
    if (!header) return std::nullopt;
    LiveFrame frame{.request = request_from_json(header->at("request")),
                    .sketch = sketch_from_json(header->at("sketch")),
                    .step = header->at("step"),
                    .time = header->at("time"),
                    .params = header->at("params"),
                    .members = header->at("members"),
                    .error = header->at("error")};
    for (const json& metric : header->value("metrics", json::array()))
        frame.metrics.emplace_back(metric.at("name"), real_from_json(metric.at("value")));
    for (const json& entry : header->value("values", json::array())) {
        HostArray array(parse_dtype(entry.at("dtype").get<std::string>()),
                        entry.at("shape").get<Shape>());
        if (!receive_bytes(descriptor_, array.bytes())) return std::nullopt;
        frame.values.emplace_back(entry.at("name"), std::move(array));
    }
    return frame;
}

bool have_same_sketch(const LiveFrame& a, const LiveFrame& b) {
    return sketch_to_json(a.sketch) == sketch_to_json(b.sketch);
}

}  // namespace runnel
