#include "viewer/ui/status.hpp"

#include <cstdlib>
#include <utility>

namespace runnel::viewer {
namespace {

std::map<std::string, StatusValue>& status_notes() {
    static std::map<std::string, StatusValue> notes;
    return notes;
}

}  // namespace

const char* status_path() {
    static const char* const path = std::getenv("RUNNEL_VIEWER_STATUS");
    return path;
}

void note_status(const std::string& path, StatusValue value) {
    if (status_path() != nullptr) status_notes()[path] = std::move(value);
}

std::map<std::string, StatusValue> take_status_notes() {
    return std::exchange(status_notes(), {});
}

}  // namespace runnel::viewer
