#pragma once

#include "runnel/sketch/model/sketch.hpp"
#include "viewer/ui/shown_picture.hpp"

namespace runnel::viewer {

/// The built-in sketches, and those that the user has opened.
class Gallery {
public:
    explicit Gallery(Device& device);

    /// One that it already has gets the new title.
    void add(const std::string& source, const Sketch& sketch);
    /// The sketch so many places on from `current`, around the ends.
    const std::string& neighbor(const std::string& current, int places) const;
    /// Draws into the current panel. Returns what the user wants to open: a name or a path.
    std::optional<std::string> draw(const std::string& current);

private:
    struct Entry {
        std::string source;
        std::string title;
        std::string description;
        ShownPicture preview;
    };

    static bool draw_card(const Entry& entry, bool current);

    std::vector<Entry> entries_;
    std::string scrolled_to_;
};

}  // namespace runnel::viewer
