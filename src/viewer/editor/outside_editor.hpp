#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace runnel::viewer {

/// Opens files in the user's own editor: the command in $VISUAL, or else `xdg-open`.
class OutsideEditor {
public:
    void open(const std::string& path);
    /// Throws for an editor that has ended with a failure since the last call.
    void check();

private:
    struct Started {
        pid_t process = 0;
        std::string command;
        std::string path;
    };

    std::vector<Started> running_;
};

}  // namespace runnel::viewer
