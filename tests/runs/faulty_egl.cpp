// Stands in for libEGL.so.1, and hands all on to the real one. Once the file that FAULT_AFTER names
// exists, the driver seems to have the FAULT: a "reset", or no more "memory".
#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace {

using Function = void (*)();

template <typename Pointer>
Pointer real(const char* name) {
    static const auto find = reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(
        dlsym(dlopen(REAL_EGL, RTLD_NOW), "eglGetProcAddress"));
    return reinterpret_cast<Pointer>(find(name));
}

bool has(std::string_view fault) {
    return fault == std::getenv("FAULT") && access(std::getenv("FAULT_AFTER"), F_OK) == 0;
}

bool asked_for_resets = false;

EGLContext create_context(EGLDisplay display, EGLConfig config, EGLContext shared,
                          const EGLint* wishes) {
    for (const EGLint* wish = wishes; *wish != EGL_NONE; wish += 2)
        asked_for_resets |= wish[1] == EGL_LOSE_CONTEXT_ON_RESET;
    return real<PFNEGLCREATECONTEXTPROC>("eglCreateContext")(display, config, shared, wishes);
}

GLenum reset_status() {
    return asked_for_resets && has("reset") ? GL_GUILTY_CONTEXT_RESET : GL_NO_ERROR;
}

GLenum error() {
    return has("memory") ? GL_OUT_OF_MEMORY : real<PFNGLGETERRORPROC>("glGetError")();
}

}  // namespace

extern "C" Function eglGetProcAddress(const char* name) {
    const std::string_view wanted = name;
    if (wanted == "eglCreateContext") return reinterpret_cast<Function>(create_context);
    if (wanted == "glGetGraphicsResetStatusARB") return reinterpret_cast<Function>(reset_status);
    if (wanted == "glGetError") return reinterpret_cast<Function>(error);
    return real<Function>(name);
}
