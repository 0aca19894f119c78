#pragma once

#include "runnel/sketch/model/sketch.hpp"
#include "viewer/ui/shown_picture.hpp"

namespace runnel::viewer {

/// The built-in sketches, and those that the user has opened.
class Gallery {
public:
    explicit Gallery(Device& device);

    /// Adds a sketch, or updates its title and description if it is listed already.
    void add(const std::string& source, const Sketch& sketch);
    /// The name under which the sketch at this path is listed; the path itself if it is not.
    std::string name_for(const std::string& path) const;
    /// The sketch that is `places` entries after `current`, wrapping around at the ends.
    const std::string& neighbor(const std::string& current, int places) const;
    /// Draws into the current panel. Returns what the user wants to open: a name or a path.
    std::optional<std::string> draw(const std::string& current,
                                    const std::function<void()>& new_sketch,
                                    const std::function<void()>& new_shader);

private:
    struct Entry {
        std::string source;
        /// Its `Sketch::source`.
        std::string file;
        std::string title;
        std::string description;
        ShownPicture preview;
    };

    static bool draw_card(const Entry& entry, bool current);

    std::vector<Entry> entries_;
    std::string scrolled_to_;
};

}  // namespace runnel::viewer
