#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

namespace runnel::gl {

/// While it lasts, pixels move between textures and a buffer in tight rows, whatever layout the
/// application has set.
class TightPixels {
public:
    enum class Way { into_texture, out_of_texture };

    TightPixels(Way way, unsigned buffer);
    TightPixels(const TightPixels&) = delete;
    TightPixels& operator=(const TightPixels&) = delete;
    ~TightPixels();

private:
    unsigned target_;
    int buffer_;
    std::map<unsigned, int> settings_;
};

/// The OpenGL state of an application whose context Runnel has adopted. Making one sets all that
/// could change a kernel's result to OpenGL's defaults, and its end puts the application's back.
class HostState {
public:
    HostState(int draw_buffers, bool with_debug_output);
    HostState(const HostState&) = delete;
    HostState& operator=(const HostState&) = delete;
    ~HostState();

    /// Each must come before the first change there. The first makes the unit the active one.
    void take_texture_unit(int unit);
    void take_storage_slot(int slot);

private:
    void take_switches(int draw_buffers);
    void take_geometry();
    void take_bindings();
    void take_debug_output();

    /// Mesa reads even the value of a buffer's clear by these settings.
    TightPixels unpacking_{TightPixels::Way::into_texture, 0};
    /// Run last to first.
    std::vector<std::function<void()>> undo_;
    std::set<int> taken_units_;
    std::set<int> taken_slots_;
};

}  // namespace runnel::gl
