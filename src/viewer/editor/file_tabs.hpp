#pragma once

#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

struct FileTab {
    std::string path;
    std::string title;
    bool edited = false;
    bool has_error = false;
};

/// The tabs over the code. They wrap, and of more than two rows only those at the current tab show.
class FileTabs {
public:
    /// Returns true if the "+" after them was pressed.
    bool draw(const std::vector<FileTab>& tabs, const std::string& current);
    /// The path of the tab that the last frame showed at this point.
    std::optional<std::string> path_at(ImVec2 point) const;

private:
    void draw_tab(const FileTab& tab, const Box& box, bool is_current);

    std::vector<std::pair<std::string, Box>> shown_;
};

}  // namespace runnel::viewer
