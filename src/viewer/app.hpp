#pragma once

#include "command_line/view_options.hpp"
#include "viewer/editor/editor.hpp"
#include "viewer/open_sketch.hpp"
#include "viewer/panels/gallery.hpp"
#include "viewer/panels/matrix_page.hpp"
#include "viewer/panels/preset_picker.hpp"
#include "viewer/ui/error_list.hpp"
#include "viewer/ui/file_dialog.hpp"
#include "viewer/ui/panel_layout.hpp"
#include "viewer/ui/shortcuts.hpp"

namespace runnel::viewer {

/// The viewer: its loop, its pages, and what keys and dropped files do.
class App {
public:
    explicit App(const ViewRequest& request);

    /// Returns when the window is closed.
    void run();

private:
    enum class Page { simulation, matrix, backends, inspector };
    static constexpr double watch_seconds = 0.1;

    /// A sketch that did not open. It is watched, and opens once it is fixed.
    struct Broken {
        Launch launch;
        std::optional<int64_t> pause_at;
        SketchFiles files;
    };

    /// A sketch on its way through the compiler. Its files are loaded when its turn comes.
    struct Opening {
        Launch launch;
        std::optional<int64_t> pause_at;
        std::optional<SketchFiles> files;
    };

    /// Opens the sketch once it is compiled. The present one goes on until then.
    void open(const Launch& launch, std::optional<int64_t> pause_at = {});
    void start(const Opening& opening, const Sketch& sketch);
    void switch_to(std::unique_ptr<OpenSketch> next);
    void open_path(const std::string& path);
    /// Opens the checkpoint paused, with the back end and debugging of `before`.
    void open_checkpoint(const std::string& path, const Launch& before);
    void announce_sketch();
    /// Checks the files on disk, if that is due. Returns true if there is something new to draw.
    bool watch_files();
    /// The files that the editor works on; null for a built-in or an export.
    const SketchFiles* editable_files() const;
    bool editing() const { return editor_.shown && editable_files() != nullptr; }
    void toggle_editor();
    void jump_to_error();
    void reload();

    // These are in app_shaders.cpp.
    /// The files that slots and dropped media change: the editor's, or else those that run.
    const SketchFiles* shader_files() const;
    void connect_shader_changes();
    void edit_copy_of_broken_export();
    /// Media goes into a shader's channels, starting with `slot`. The other paths are opened.
    void take_drop(std::vector<std::string> paths, std::optional<ChannelSlot> slot);

    /// Gives the window its remembered size, and returns the remembered layout.
    PanelLayout restore_window();
    /// Stores in the settings whatever of these has changed.
    void remember_sketch();
    void remember_window();

    // These are in file_menu.cpp.
    void draw_file_menu();
    void draw_recent_files();
    void ask_to_open();
    void ask_for_new(bool shader);
    /// Copies the starter into the folder, and opens it in the editor.
    void start_new(SketchFiles starter, const std::string& folder);
    void new_sketch();
    void new_shader();
    void ask_to_save_as();
    void save_as(const std::string& path);

    std::vector<Shortcut> make_shortcuts();
    void take_keys(const Window::Events& events);

    bool simulates() const;
    bool recording() const { return sketch_ && sketch_->recording(); }
    void frame();
    void wait_for_next_frame(double began);
    void write_status(const std::map<std::string, Box>& marks);

    void draw();
    /// Each cuts its bar from the box.
    void draw_top_bar(Box& box);
    void draw_status_bar(Box& box);
    void draw_view_menu();
    void draw_page(Box box);
    void draw_simulation_page(Box box);
    void draw_editing_page(Box box);
    void draw_inspector_page(const Box& box);
    void draw_controls(const std::optional<Box>& box);
    void draw_canvas_and_time(Box box);
    void draw_canvas(const Box& box);
    void draw_canvas_alone(Box box);
    void toggle_canvas_only();
    /// Each cuts its panels from the bottom of the box, if it has any, and leaves at least `keep`.
    void draw_timing(Box& box, float keep);
    void draw_messages(Box& box, float keep, bool with_printed = true);
    bool has_messages() const;
    void draw_errors(const std::vector<ListedError>& errors);
    std::string probe() const;

    ViewerContext context_;
    Gallery gallery_{context_.device};
    MatrixPage matrix_{context_};
    /// Null until a sketch has opened.
    std::unique_ptr<OpenSketch> sketch_;
    /// The sketch that was open before, which comes back as it was if the user chooses it again.
    std::unique_ptr<OpenSketch> left_;
    std::shared_ptr<Opening> opening_;
    std::optional<Broken> broken_;
    Editor editor_{context_};
    Worker worker_{context_};
    Ceilings ceilings_{context_.device, worker_};
    std::vector<Shortcut> shortcuts_ = make_shortcuts();

    Page page_ = Page::simulation;
    Settings settings_;
    PresetPicker presets_{context_, settings_};
    PanelLayout layout_ = restore_window();
    /// The window and the open sketch, as they were when the settings last followed them.
    struct {
        PanelLayout layout;
        std::optional<WindowState> window;
        const OpenSketch* sketch = nullptr;
        std::string path;
        std::string source;
    } remembered_{layout_};
    FileDialog file_dialog_;
    bool canvas_only_ = false;
    /// Where the toolbar would end in the top bar's first row, as last drawn.
    float toolbar_end_ = 0;
    std::vector<std::string> shown_errors_;
    bool shows_help_ = false;
    double min_frame_seconds_;
    int64_t frames_ = 0;
    double frames_per_second_ = 0;
    /// How long the last frames took, from the start of one to the end of its work.
    std::deque<double> frame_seconds_;
    int64_t events_seen_ = 0;
    double watched_at_ = 0;
    /// Frames since the last event or pending action.
    int64_t idle_frames_ = 0;
};

}  // namespace runnel::viewer
