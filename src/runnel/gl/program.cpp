#include "runnel/gl/program.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <cstring>

#include "runnel/core/text.hpp"

namespace runnel::gl {
namespace {

std::pair<Scalar, int> split_type(GLint type) {
    /// OpenGL's type codes, indexed by `Scalar` and then by component count.
    constexpr std::array<std::array<GLint, 4>, 5> types{{
        {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
        {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4},
        {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
        {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
        {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4},
    }};
    for (size_t scalar = 0; scalar < types.size(); ++scalar) {
        for (int index = 0; index < 4; ++index) {
            if (types[scalar][index] == type) return {static_cast<Scalar>(scalar), index + 1};
        }
    }
    return {Scalar::unsupported, 1};
}

/// Calls `visit(name, property)` for each active resource; `property(GL_TYPE)` asks about it.
template <typename Visitor>
void for_each_resource(GLuint program, GLenum interface, const Visitor& visit) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    for (GLint index = 0; index < count; ++index) {
        const auto property = [&](GLenum which) {
            GLint value = 0;
            glGetProgramResourceiv(program, interface, index, 1, &which, 1, nullptr, &value);
            return value;
        };
        std::vector<char> name(property(GL_NAME_LENGTH) + 1);
        glGetProgramResourceName(program, interface, index, static_cast<GLsizei>(name.size()),
                                 nullptr, name.data());
        visit(std::string(name.data(), std::strcspn(name.data(), "[")), property);
    }
}

std::string log_of(GLuint object, PFNGLGETSHADERIVPROC query, PFNGLGETSHADERINFOLOGPROC read) {
    GLint length = 0;
    query(object, GL_INFO_LOG_LENGTH, &length);
    std::vector<char> log(length + 1);
    read(object, length, nullptr, log.data());
    return log.data();
}

void attach_shader(GLuint program, GLenum type, const std::string& source) {
    const GLuint shader = glCreateShader(type);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // It now lasts as long as the program.
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == 0) throw CompileError(log_of(shader, glGetShaderiv, glGetShaderInfoLog));
}

}  // namespace

Program::Program(const std::shared_ptr<Context>& context)
    : handle_(
          context, [] { return glCreateProgram(); }, [](GLuint name) { glDeleteProgram(name); }) {}

Program Program::compile(const std::shared_ptr<Context>& context, Stage stage,
                         const std::string& source, const std::string& vertex_source) {
    const StateGuard guard(*context);
    Program program(context);
    const GLuint name = program.handle_.name();
    // Report a lost device now, or it would look like a compile error.
    context->check("running kernels");
    if (stage == Stage::fragment) attach_shader(name, GL_VERTEX_SHADER, vertex_source);
    attach_shader(name, stage == Stage::fragment ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER, source);
    glProgramParameteri(name, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    glLinkProgram(name);
    if (!program.linked()) throw CompileError(log_of(name, glGetProgramiv, glGetProgramInfoLog));
    program.find_uniforms();
    program.find_storage();
    context->check("compiling a shader");
    return program;
}

std::optional<Program> Program::load(const std::shared_ptr<Context>& context,
                                     std::string_view binary) {
    Program program(context);
    GLint format = 0;
    if (binary.size() <= sizeof format) return std::nullopt;
    std::memcpy(&format, binary.data(), sizeof format);
    binary.remove_prefix(sizeof format);

    GLint format_count = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &format_count);
    std::vector<GLint> formats(format_count);
    if (format_count > 0) glGetIntegerv(GL_PROGRAM_BINARY_FORMATS, formats.data());
    if (std::ranges::count(formats, format) == 0) return std::nullopt;

    glProgramBinary(program.handle_.name(), format, binary.data(),
                    static_cast<GLsizei>(binary.size()));
    if (!program.linked()) return std::nullopt;
    program.find_uniforms();
    program.find_storage();
    return program;
}

std::string Program::binary() const {
    handle_.context().activate();
    GLint length = 0;
    glGetProgramiv(handle_.name(), GL_PROGRAM_BINARY_LENGTH, &length);
    if (length == 0) return {};
    GLenum format = 0;
    std::string binary(sizeof format + length, '\0');
    glGetProgramBinary(handle_.name(), length, nullptr, &format, binary.data() + sizeof format);
    std::memcpy(binary.data(), &format, sizeof format);
    return binary;
}

// NVIDIA's binaries hold assembly text, in which `lmem` is local memory with 32-bit slots.
bool Program::rounds_doubles() const {
    if (!handle_.context().capabilities().quirks.double_arrays_round) return false;
    const std::string code = binary();
    if (code.find("\nTEMP lmem") == std::string::npos) return false;
    return std::ranges::any_of(split(code, '\n'), [](std::string_view line) {
        return line.find("lmem", line.find(".F64")) != std::string_view::npos;
    });
}

std::array<int, 3> Program::group_size() const {
    handle_.context().activate();
    std::array<int, 3> size{};
    glGetProgramiv(handle_.name(), GL_COMPUTE_WORK_GROUP_SIZE, size.data());
    return size;
}

bool Program::linked() const {
    GLint status = 0;
    glGetProgramiv(handle_.name(), GL_LINK_STATUS, &status);
    return status != 0;
}

void Program::find_uniforms() {
    int next_unit = 0;
    for_each_resource(handle_.name(), GL_UNIFORM, [&](const std::string& name, auto property) {
        const GLint location = property(GL_LOCATION);
        const GLint type = property(GL_TYPE);
        const bool is_image =
            type == GL_SAMPLER_2D || type == GL_SAMPLER_CUBE || type == GL_SAMPLER_3D;
        if (is_image || type == GL_UNSIGNED_INT_SAMPLER_2D_ARRAY) {
            const auto kind = is_image ? Variable::Kind::image : Variable::Kind::sampler;
            glProgramUniform1i(handle_.name(), location, next_unit);
            variables_.push_back({name, kind, Scalar::unsupported, 4, next_unit++});
        } else if (!name.starts_with("gl_")) {
            const auto [scalar, components] = split_type(type);
            variables_.push_back({name, Variable::Kind::uniform, scalar, components, location});
        }
    });
}

void Program::find_storage() {
    const GLuint program = handle_.name();
    for_each_resource(program, GL_BUFFER_VARIABLE, [&](const std::string& name, auto property) {
        const GLint block = property(GL_BLOCK_INDEX);
        glShaderStorageBlockBinding(program, block, block);
        const auto [scalar, components] = split_type(property(GL_TYPE));
        variables_.push_back(
            {name, Variable::Kind::storage, scalar, components, block, property(GL_ARRAY_STRIDE)});
    });
}

}  // namespace runnel::gl
