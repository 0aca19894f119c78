#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "runnel/core/stopwatch.hpp"
#include "runnel/gl/capabilities.hpp"

// Results go to standard output; everything else goes to standard error.

namespace runnel::cli {

using Json = nlohmann::ordered_json;
using TextRows = std::vector<std::vector<std::string>>;

/// Makes this process print no results, notes or progress, since rank 0 does that for all ranks.
void silence_console();

void print(std::string_view text);
void print_json(const Json& object);
/// A heading over aligned columns, or nothing if there are no rows.
std::string format_table(std::string_view heading, const TextRows& rows);
void print_table(std::string_view heading, const TextRows& rows);

void note(std::string_view text);
void note_if_software(const gl::Capabilities& device);

/// One line that redraws itself, and is wiped at the end. It shows only on a terminal.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { wipe(); }

    /// Cheap to call often: it draws a few times a second.
    void update(double share_done, std::string_view status);
    void wipe();

private:
    bool on_terminal_;
    bool visible_ = false;
    Stopwatch since_drawn_;
};

}  // namespace runnel::cli
