#include "runnel/gl/egl_context.hpp"

#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <glad/gl.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <vector>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/gl/cards.hpp"
#include "runnel/gl/driver_cache.hpp"

namespace runnel::gl {
namespace {

PFNEGLGETPROCADDRESSPROC open_egl_library() {
    reserve_driver_cache();
    void* library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw_run_error("{}", dlerror());
    return reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"));
}

struct Egl {
    PFNEGLGETPROCADDRESSPROC get_proc_address = open_egl_library();

    template <typename Function>
    Function load(const char* name) const {
        const auto function = reinterpret_cast<Function>(get_proc_address(name));
        if (function == nullptr) throw_run_error("no installed EGL driver has {}", name);
        return function;
    }

    PFNEGLQUERYDEVICESEXTPROC query_devices = load<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC query_device_string =
        load<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        load<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
    PFNEGLINITIALIZEPROC initialize = load<PFNEGLINITIALIZEPROC>("eglInitialize");
    PFNEGLBINDAPIPROC bind_api = load<PFNEGLBINDAPIPROC>("eglBindAPI");
    PFNEGLCHOOSECONFIGPROC choose_config = load<PFNEGLCHOOSECONFIGPROC>("eglChooseConfig");
    PFNEGLCREATECONTEXTPROC create_context = load<PFNEGLCREATECONTEXTPROC>("eglCreateContext");
    PFNEGLDESTROYCONTEXTPROC destroy_context = load<PFNEGLDESTROYCONTEXTPROC>("eglDestroyContext");
    PFNEGLMAKECURRENTPROC make_current = load<PFNEGLMAKECURRENTPROC>("eglMakeCurrent");
    PFNEGLGETCURRENTCONTEXTPROC current_context =
        load<PFNEGLGETCURRENTCONTEXTPROC>("eglGetCurrentContext");
    PFNEGLGETERRORPROC error = load<PFNEGLGETERRORPROC>("eglGetError");
};

thread_local const EglContext* last_made_current = nullptr;

const Egl& egl() {
    static const Egl functions;
    return functions;
}

std::vector<EGLDeviceEXT> egl_devices() {
    EGLint count = 0;
    egl().query_devices(0, nullptr, &count);
    std::vector<EGLDeviceEXT> devices(count);
    if (count > 0) egl().query_devices(count, devices.data(), &count);
    devices.resize(count);
    return devices;
}

std::string device_string(EGLDeviceEXT device, EGLint name) {
    const char* text = egl().query_device_string(device, name);
    return text == nullptr ? "" : text;
}

/// The PCI IDs of the GPU behind a file of /dev/dri; empty if the kernel gives none.
std::string pci_ids(const std::filesystem::path& node) {
    const std::filesystem::path folder = "/sys/class/drm" / node.filename() / "device";
    std::string ids;
    for (const char* file : {"vendor", "device", "revision", "subsystem_device"}) {
        std::string id;
        if (!(std::ifstream(folder / file) >> id)) return {};
        ids += id + " ";
    }
    return ids;
}

EglDevice identify(EGLDeviceEXT device) {
    const std::string extensions = device_string(device, EGL_EXTENSIONS);
    EglDevice found{.software = listed(extensions, "EGL_MESA_device_software")};
    if (found.software) return found;
    if (listed(extensions, "EGL_EXT_device_drm_render_node"))
        found.model = pci_ids(device_string(device, EGL_DRM_RENDER_NODE_FILE_EXT));
    if (found.model.empty() && listed(extensions, "EGL_EXT_device_drm"))
        found.model = pci_ids(device_string(device, EGL_DRM_DEVICE_FILE_EXT));
    // A container may have NVIDIA's GPUs without their files in /dev/dri.
    if (found.model.empty() && listed(extensions, "EGL_EXT_device_query_name"))
        found.model = device_string(device, EGL_RENDERER_EXT);
    return found;
}

void require(bool succeeded, const char* problem) {
    if (!succeeded) throw_run_error("{} (EGL error {:#x})", problem, egl().error());
}

}  // namespace

std::vector<EglDevice> list_egl_devices() {
    std::vector<EglDevice> devices;
    for (EGLDeviceEXT device : egl_devices()) devices.push_back(identify(device));
    return devices;
}

CardIdentity identify_card(int device_index) {
    EGLDeviceEXT device = egl_devices().at(device_index);
    const std::string extensions = device_string(device, EGL_EXTENSIONS);
    CardIdentity card;
    for (const auto& [extension, name] :
         {std::pair{"EGL_EXT_device_drm_render_node", EGL_DRM_RENDER_NODE_FILE_EXT},
          std::pair{"EGL_EXT_device_drm", EGL_DRM_DEVICE_FILE_EXT}}) {
        if (!card.pci_address.empty() || !listed(extensions, extension)) continue;
        const std::filesystem::path node = device_string(device, name);
        std::error_code unknown;
        card.pci_address =
            std::filesystem::read_symlink("/sys/class/drm" / node.filename() / "device", unknown)
                .filename();
    }
    if (listed(extensions, "EGL_EXT_device_persistent_id")) {
        const auto query = egl().load<PFNEGLQUERYDEVICEBINARYEXTPROC>("eglQueryDeviceBinaryEXT");
        std::string uuid(16, '\0');
        EGLint size = 0;
        if (query(device, EGL_DEVICE_UUID_EXT, 16, uuid.data(), &size) == EGL_TRUE)
            card.uuid = uuid;
    }
    return card;
}

// The display is never terminated: that is not reference-counted, and would end every other
// context on it.
EglContext::EglContext(int device_index, bool debug)
    : display_(
          egl().get_display(EGL_PLATFORM_DEVICE_EXT, egl_devices().at(device_index), nullptr)) {
    require(egl().initialize(display_, nullptr, nullptr), "the driver cannot open it");
    require(egl().bind_api(EGL_OPENGL_API), "the driver has no desktop OpenGL");

    const std::array config_wishes{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                   EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint found = 0;
    egl().choose_config(display_, config_wishes.data(), &config, 1, &found);
    require(found > 0, "it has no off-screen OpenGL configuration");

    // clang-format off
    std::array<EGLint, 11> context_wishes{
        EGL_CONTEXT_MAJOR_VERSION, 4,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_FLAGS_KHR, debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0,
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET,
        EGL_NONE};
    // clang-format on
    context_ = egl().create_context(display_, config, EGL_NO_CONTEXT, context_wishes.data());
    if (context_ == EGL_NO_CONTEXT) {
        // A driver that cannot report resets rejects the last attribute, so try without it.
        context_wishes[context_wishes.size() - 3] = EGL_NONE;
        context_ = egl().create_context(display_, config, EGL_NO_CONTEXT, context_wishes.data());
    }
    require(context_ != EGL_NO_CONTEXT, "it does not offer OpenGL 4.3");
    if (!make_current() || gladLoadGL(egl().get_proc_address) == 0) {
        last_made_current = nullptr;
        egl().destroy_context(display_, context_);
        throw_run_error("its OpenGL context does not start");
    }
}

EglContext::~EglContext() {
    release();
    egl().destroy_context(display_, context_);
}

void EglContext::release() const noexcept {
    if (was_made_current()) last_made_current = nullptr;
    if (egl().current_context() != context_) return;
    egl().make_current(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

bool EglContext::make_current() const noexcept {
    const bool is_current =
        egl().current_context() == context_ ||
        (egl().bind_api(EGL_OPENGL_API) == EGL_TRUE &&
         egl().make_current(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE);
    last_made_current = is_current ? this : nullptr;
    return is_current;
}

bool EglContext::was_made_current() const noexcept {
    return last_made_current == this;
}

}  // namespace runnel::gl
