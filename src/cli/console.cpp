#include "cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "runnel/cluster/launcher.hpp"
#include "runnel/core/fail.hpp"

namespace runnel::cli {
namespace {

constexpr double seconds_between_draws = 0.1;
constexpr int bar_width = 24;
constexpr auto erase_line = "\r\x1b[K";

bool is_silent = false;

bool shows_progress() {
    if (is_silent) return false;
    if (isatty(STDERR_FILENO) != 0) return true;
    const std::optional<RankLaunch> launch = find_launch();
    return launch && reaches_terminal(*launch);
}

size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void silence_console() {
    is_silent = true;
}

void print(std::string_view text) {
    if (is_silent) return;
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
        throw_run_error("cannot write to standard output: {}", std::strerror(errno));
    }
}

void print_json(const Json& object) {
    // A file's name need not be UTF-8.
    print(object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

std::string format_table(std::string_view heading, const TextRows& rows) {
    if (rows.empty()) return {};
    std::vector<size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    std::string text = format_text("{}\n", heading);
    for (const auto& row : rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            text += format_text("  {:{}}", row[column], widths[column]);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

void print_table(std::string_view heading, const TextRows& rows) {
    print(format_table(heading, rows));
}

void note(std::string_view text) {
    if (!is_silent) std::fputs(format_text("note: {}\n", text).c_str(), stderr);
}

void note_if_software(const gl::Capabilities& device) {
    if (!device.software) return;
    note(format_text("{} is a software renderer: this runs on the CPU", device.renderer));
}

ProgressBar::ProgressBar() : on_terminal_(shows_progress()) {}

void ProgressBar::update(double share_done, std::string_view status) {
    if (!on_terminal_ || (visible_ && since_drawn_.seconds() < seconds_between_draws)) return;
    const auto filled = static_cast<size_t>(std::clamp(share_done, 0.0, 1.0) * bar_width);
    std::string line = format_text("[{:{}}] {}", std::string(filled, '='), bar_width, status);
    // A line that wraps could not be redrawn.
    line.resize(std::min(line.size(), terminal_columns() - 1));
    std::fputs((erase_line + line).c_str(), stderr);
    visible_ = true;
    since_drawn_ = {};
}

void ProgressBar::wipe() {
    if (visible_) std::fputs(erase_line, stderr);
    visible_ = false;
}

}  // namespace runnel::cli
