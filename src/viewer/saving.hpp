#pragma once

#include "viewer/canvas.hpp"

namespace runnel::viewer {

// Files go into the current folder, named after the sketch and step. None is overwritten.

/// `stem` and `extension`, with a number between them if that name is taken.
std::string unused_file_name(const std::string& stem, const std::string& extension);

void save_pixels(Desk& desk, const std::string& stem, const HostArray& pixels);
void save_picture(Desk& desk, Player& player, Canvas& canvas);
void save_field(Desk& desk, Player& player, const std::string& field, const std::string& extension);
void copy_command(Desk& desk, Player& player);

}  // namespace runnel::viewer
