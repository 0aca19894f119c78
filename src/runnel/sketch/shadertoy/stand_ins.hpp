#pragma once

#include "runnel/sketch/shadertoy/channel_media.hpp"
#include "runnel/sketch/shadertoy/project.hpp"

namespace runnel {

struct StandIn {
    ChannelMedia media;
    /// What it is, for a note: "noise", or "a plain sky".
    std::string description;
};

/// What takes the place of a channel's absent media. For one of the site's own files, it has that
/// file's size and components, and is noise if the file is.
StandIn stand_in_for(const ProjectChannel& channel);

/// Whether this is one of the site's grey pictures, which it loads into the red component alone.
bool is_red_on_site(const std::string& path);

}  // namespace runnel
