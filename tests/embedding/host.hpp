#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <dlfcn.h>

#include "runnel/gl/egl_context.hpp"
#include "runnel/render/view.hpp"
#include "runnel/runnel.hpp"

// An application with a context and OpenGL functions of its own.

namespace runnel::test {

inline DeviceOptions::Loader host_loader() {
    return reinterpret_cast<DeviceOptions::Loader>(
        dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress"));
}

/// `HOST(glEnable)(GL_BLEND)` calls OpenGL without Runnel's loader.
#define HOST(function) \
    reinterpret_cast<decltype(&(function))>(runnel::test::host_loader()(#function))

/// Makes the application's context current.
inline void enter_host() {
    static const auto* context = new gl::EglContext(0, false);
    context->make_current();
}

}  // namespace runnel::test
