#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

namespace runnel::gl {

/// While this object lives, pixels move between textures and a buffer in unpadded rows, whatever
/// pixel-store settings the application has.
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

/// The saved OpenGL state of an application whose context Runnel has adopted. The constructor
/// resets every setting that could change a kernel's result, and the destructor restores them.
class HostState {
public:
    HostState(int draw_buffers, bool with_debug_output);
    HostState(const HostState&) = delete;
    HostState& operator=(const HostState&) = delete;
    ~HostState();

    /// Save the application's binding before Runnel first changes it. `take_texture_unit` also
    /// makes the unit active.
    void take_texture_unit(int unit);
    void take_storage_slot(int slot);

private:
    void take_switches(int draw_buffers);
    void take_geometry();
    void take_bindings();
    void take_debug_output();

    /// Mesa applies the pixel-store settings even to the value that a buffer is cleared with.
    TightPixels unpacking_{TightPixels::Way::into_texture, 0};
    /// The actions that restore the state. They run in reverse order.
    std::vector<std::function<void()>> undo_;
    std::set<int> taken_units_;
    std::set<int> taken_slots_;
};

}  // namespace runnel::gl
