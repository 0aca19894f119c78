#pragma once

#include "viewer/panels.hpp"
#include "viewer/race.hpp"

namespace runnel::viewer {

/// An open sketch, with everything that the window keeps about it.
class Workbench {
public:
    Workbench(Desk& desk, Launch launch)
        : player(desk, std::move(launch)), canvas(desk, player), desk_(desk) {}

    /// Takes a frame's steps unless it is `held`, and records them.
    void advance(bool held);
    void draw_controls();
    void draw_timing(Box box, Ceilings& ceilings);
    void draw_race(const Box& box, Worker& worker);

    Player player;
    Canvas canvas;
    Monitor monitor;
    Race race;

private:
    void draw_saving();

    Desk& desk_;
    size_t plotted_metric_ = 0;
};

}  // namespace runnel::viewer
