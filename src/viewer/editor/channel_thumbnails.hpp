#pragma once

#include <filesystem>
#include <future>
#include <thread>

#include "viewer/ui/shown_picture.hpp"

namespace runnel::viewer {

/// A small square from the middle of a picture file. A large photo takes long to decode, so a
/// thread does that.
class ChannelThumbnail {
public:
    /// Draws nothing until the file has been read, or if it cannot be. Returns true if it drew.
    bool draw(Device& device, const std::string& file, const Box& box);

private:
    std::string file_;
    std::filesystem::file_time_type written_;
    std::future<std::optional<HostArray>> pixels_;
    std::jthread reader_;
    std::optional<ShownPicture> picture_;
};

}  // namespace runnel::viewer
