#pragma once

#include <map>
#include <vector>

#include "support/files.hpp"

namespace runnel::test {

using Words = std::vector<std::string>;

struct Outcome {
    /// The exit status, or -1 after a signal.
    int status = -1;
    std::string out;
    std::string err;
};

/// A fresh folder in which to run the real program. RUNNEL_PROGRAM names another than the built
/// one.
class Workspace : public TempFolder {
public:
    Outcome runnel(const Words& arguments) const;
    /// With standard error on a terminal. What the program writes there must fit its buffer.
    Outcome runnel_on_terminal(const Words& arguments) const;

    /// Every file below the folder, with its contents.
    std::map<std::string, std::string> snapshot() const;

private:
    Outcome launch(Words arguments, const std::string& error_path) const;

    TempFolder streams_;
};

}  // namespace runnel::test
