// Runnel inside an application that has its own window, OpenGL functions and state.
// `embedded N` ends after N frames.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>

#include <iostream>
#include <runnel/runnel.hpp>

namespace {

constexpr int side = 512;

GLFWwindow* open_window() {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* window = glfwCreateWindow(side, side, "An application", nullptr, nullptr);
    if (window == nullptr) throw std::runtime_error("cannot open a window with OpenGL 4.3");
    glfwMakeContextCurrent(window);
    return window;
}

/// Returns a texture, from which the window is then filled.
GLuint set_up_drawing() {
    GLuint texture = 0;
    GLuint framebuffer = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, side, side);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);

    // Runnel neither minds these nor changes them.
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_SCISSOR_TEST);
    glScissor(16, 16, side - 32, side - 32);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    return texture;
}

void play(GLFWwindow* window, int64_t frames) {
    const GLuint texture = set_up_drawing();
    runnel::Device device({.adopt = glfwGetProcAddress});
    runnel::Simulation heat(device, "heat", {.backend = runnel::Backend::fragment});

    for (; frames > 0 && glfwWindowShouldClose(window) == 0; --frames) {
        heat.step(10);
        copy_to_gl_texture(device, heat.draw(side, side), texture);
        // A picture's first row is its top.
        glBlitFramebuffer(0, 0, side, side, 0, side, side, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    GLint row_length = 0;
    glGetIntegerv(GL_UNPACK_ROW_LENGTH, &row_length);
    std::cout << "step " << heat.step_index() << ", peak " << heat.metric("hottest")
              << ", blending " << (glIsEnabled(GL_BLEND) == GL_TRUE ? "on" : "off")
              << ", row length " << row_length << '\n';
}

}  // namespace

int main(int argc, char** argv) {
    try {
        play(open_window(), argc > 1 ? std::stoll(argv[1]) : INT64_MAX);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    glfwTerminate();
}
