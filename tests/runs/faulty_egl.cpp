// Stands in for libEGL.so.1, and hands all on to the real one. Once the file that FAULT_AFTER names
// exists, the driver seems to have the FAULT: a "reset", no more "memory", "wrong" results,
// or a "crash" or "hang" in each draw. With RUNNEL_IMPORT set, it passes for NVIDIA's, on
// faulty_cuda.cpp's device, and refuses all imports. Like NVIDIA's, it crashes at exit if a context
// is current on another thread.
#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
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

/// The thread that has a context, or 0.
pid_t holder = 0;

EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context) {
    holder = context == EGL_NO_CONTEXT ? 0 : gettid();
    return real<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display, draw, read, context);
}

[[gnu::destructor]] void tear_down() {
    if (holder != 0 && holder != gettid()) std::abort();
}

GLenum reset_status() {
    return asked_for_resets && has("reset") ? GL_GUILTY_CONTEXT_RESET : GL_NO_ERROR;
}

GLenum error() {
    return has("memory") ? GL_OUT_OF_MEMORY : real<PFNGLGETERRORPROC>("glGetError")();
}

/// Flips a bit of one word, except in a buffer as small as the record of device errors.
void download(GLenum target, GLintptr offset, GLsizeiptr bytes, void* data) {
    real<PFNGLGETBUFFERSUBDATAPROC>("glGetBufferSubData")(target, offset, bytes, data);
    if (bytes > 256 && has("wrong")) static_cast<GLuint*>(data)[bytes / 8 | 1] ^= 1U << 22U;
}

void draw(GLenum mode, GLint first, GLsizei count) {
    if (has("crash")) std::abort();
    while (has("hang")) pause();
    real<PFNGLDRAWARRAYSPROC>("glDrawArrays")(mode, first, count);
}

const GLubyte* text(GLenum name) {
    const GLubyte* found = real<PFNGLGETSTRINGPROC>("glGetString")(name);
    if (name != GL_VERSION || found == nullptr) return found;
    static const std::string version =
        reinterpret_cast<const char*>(found) + std::string(" NVIDIA");
    return reinterpret_cast<const GLubyte*>(version.c_str());
}

void device_uuid(GLenum /*name*/, GLuint /*index*/, GLubyte* uuid) {
    std::memset(uuid, 0, 16);
}

/// An unknown kind of handle draws a true error from the real driver.
void import_memory(GLuint memory, GLuint64 bytes, GLenum /*kind*/, GLint descriptor) {
    std::fputs("glImportMemoryFdEXT refused\n", stderr);
    real<decltype(&import_memory)>("glImportMemoryFdEXT")(memory, bytes, GL_NONE, descriptor);
}

}  // namespace

extern "C" Function eglGetProcAddress(const char* name) {
    const std::string_view wanted = name;
    if (wanted == "eglCreateContext") return reinterpret_cast<Function>(create_context);
    if (wanted == "eglMakeCurrent") return reinterpret_cast<Function>(make_current);
    if (wanted == "glGetGraphicsResetStatusARB") return reinterpret_cast<Function>(reset_status);
    if (wanted == "glGetError") return reinterpret_cast<Function>(error);
    if (wanted == "glGetBufferSubData") return reinterpret_cast<Function>(download);
    if (wanted == "glDrawArrays") return reinterpret_cast<Function>(draw);
    if (std::getenv("RUNNEL_IMPORT") != nullptr) {
        if (wanted == "glGetString") return reinterpret_cast<Function>(text);
        if (wanted == "glGetUnsignedBytei_vEXT") return reinterpret_cast<Function>(device_uuid);
        if (wanted == "glImportMemoryFdEXT") return reinterpret_cast<Function>(import_memory);
    }
    return real<Function>(name);
}
