#include "runnel/compute/kernel.hpp"

#include <algorithm>
#include <limits>

#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/gl/command.hpp"
#include "runnel/glsl/tokens.hpp"

namespace runnel {
namespace {

using gl::Scalar;
using gl::Variable;

constexpr std::string_view offset_suffix = "_offset";

std::string glsl_type(const Variable& variable) {
    constexpr std::array scalars{"float", "double", "int", "uint", "bool", "an unsupported type"};
    constexpr std::array vectors{"vec", "dvec", "ivec", "uvec", "bvec", ""};
    const auto index = static_cast<size_t>(variable.scalar);
    if (variable.components == 1) return scalars.at(index);
    return format_text("{}{}", vectors.at(index), variable.components);
}

Scalar scalar_of(DType dtype) {
    if (is_inexact(dtype))
        return real_dtype(dtype) == DType::float64 ? Scalar::float64 : Scalar::float32;
    // Elements that are narrower than a word share a uint.
    const bool is_signed = kind_of(dtype) == DTypeKind::signed_integer && size_of(dtype) >= 4;
    return is_signed ? Scalar::int32 : Scalar::uint32;
}

template <typename T>
bool holds_integers(const UniformValue& value) {
    return value.kind == UniformValue::Kind::integer &&
           std::ranges::all_of(value.components, [](double x) {
               return x >= std::numeric_limits<T>::min() && x <= std::numeric_limits<T>::max();
           });
}

bool suits(const UniformValue& value, const Variable& uniform) {
    if (value.count != uniform.components) return false;
    switch (uniform.scalar) {
        case Scalar::float32:
        case Scalar::float64: return value.kind == UniformValue::Kind::real;
        case Scalar::int32: return holds_integers<int32_t>(value);
        case Scalar::uint32: return holds_integers<uint32_t>(value);
        case Scalar::boolean: return value.kind == UniformValue::Kind::boolean;
        default: return false;
    }
}

void require_owner(const gl::Handle& memory, const gl::Program& program, const std::string& name) {
    if (&memory.context() != &program.handle().context()) {
        throw_input_error("the array for '{}' is on another device", name);
    }
}

void bind_storage(gl::Command& command, const gl::Program& program, const Variable& storage,
                  const Variable* offset, const ArrayUse& use) {
    const Array& array = use.array;
    // A shader may take raw words two at a time, for atomics on 64 bits.
    const bool takes_pairs = !use.typed && storage.components == 1 && storage.stride == 8;
    if (!takes_pairs && storage.scalar != (use.typed ? scalar_of(array.dtype()) : Scalar::uint32)) {
        throw_input_error("the shader declares '{}' as {}[], but the array holds {}", storage.name,
                          glsl_type(storage), name_of(array.dtype()));
    }
    if (use.first < 0 || use.count < 0 || use.first + use.count > array.size()) {
        throw_input_error("elements {} to {} of '{}' are outside its {}", use.first,
                          use.first + use.count, storage.name, array.size());
    }
    gl::Buffer& buffer = buffer_of(array);
    require_owner(buffer.handle(), program, storage.name);

    const gl::Limits& limits = program.handle().context().capabilities().limits;
    const int64_t begin = use.count == 0 ? 0 : use.first * size_of(array.dtype());
    const int64_t offset_bytes = begin % limits.storage_alignment;
    const int64_t bytes =
        round_up(std::max<int64_t>(1, offset_bytes + use.count * size_of(array.dtype())), 16);
    // Some drivers do not enforce their own limit.
    if (bytes > limits.storage_block_bytes) {
        throw_input_error("'{}' needs {} in one storage block, and this device allows {}",
                          storage.name, describe_bytes(bytes),
                          describe_bytes(limits.storage_block_bytes));
    }
    command.bind(storage, buffer, begin - offset_bytes, bytes, use.written);

    const int stride = std::max(storage.stride, 1);
    if (offset_bytes % stride != 0)
        throw_input_error("the window of '{}' splits an element", storage.name);
    if (offset != nullptr) command.set(*offset, UniformValue(offset_bytes / stride).components);
}

bool is_offset(const Variable& variable, const Arguments& arguments) {
    const std::string_view name = variable.name;
    return name.ends_with(offset_suffix) &&
           find_named(arguments, name.substr(0, name.size() - offset_suffix.size())) != nullptr;
}

}  // namespace

struct Kernel::Matching {
    struct Pair {
        const Variable* variable;
        size_t argument;
        /// For a storage array, its `NAME_offset` if the compiler kept that.
        const Variable* offset;
    };

    std::optional<std::vector<std::string>> names;
    std::vector<Pair> pairs;
};

Kernel::Kernel(std::shared_ptr<const gl::Program> program, std::shared_ptr<const Shader> shader,
               bool emulates_doubles)
    : program_(std::move(program)),
      shader_(std::move(shader)),
      matching_(std::make_shared<Matching>()),
      rounds_doubles_(program_->rounds_doubles()),
      emulates_doubles_(emulates_doubles) {
    std::vector<std::string> names;
    for (Token& token : tokenize(shader_->lines())) {
        if (token.is_name()) names.push_back(std::move(token.text));
    }
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    identifiers_ = std::make_shared<const std::vector<std::string>>(std::move(names));
}

const Kernel::Matching& Kernel::match(const Arguments& arguments) const {
    if (matching_->names &&
        std::ranges::equal(*matching_->names, arguments, {}, {}, &Argument::name))
        return *matching_;
    for (const Argument& argument : arguments) {
        if (!std::ranges::binary_search(*identifiers_, argument.name))
            throw_input_error("the shader has no '{}'", argument.name);
    }
    Matching matching{names_of(arguments)};
    for (const Variable& variable : program_->variables()) {
        const Argument* argument = find_named(arguments, variable.name);
        if (argument == nullptr) {
            if (is_offset(variable, arguments)) continue;
            throw_input_error("the shader needs a value for '{}'", variable.name);
        }
        matching.pairs.push_back(
            {&variable, static_cast<size_t>(argument - arguments.data()),
             find_named(program_->variables(), variable.name + std::string(offset_suffix))});
    }
    return *matching_ = std::move(matching);
}

gl::Command Kernel::bind(Stage stage, const Arguments& arguments) const {
    if (stage != shader_->stage())
        throw_input_error("fragment kernels draw, and compute kernels dispatch");
    const Matching& matching = match(arguments);
    for (const auto& [name, value] : arguments) {
        const auto* use = std::get_if<ArrayUse>(&value);
        if (use != nullptr && use->first != 0 &&
            !std::ranges::binary_search(*identifiers_, name + std::string(offset_suffix))) {
            throw_input_error("a window of '{0}' needs `uniform uint {0}{1}` in the shader", name,
                              offset_suffix);
        }
    }

    gl::Command command(*program_);
    for (const auto& [matched, index, offset] : matching.pairs) {
        const Variable& variable = *matched;
        const Argument* argument = &arguments[index];
        const auto* use = std::get_if<ArrayUse>(&argument->value);
        if (variable.kind == Variable::Kind::uniform) {
            const auto* value = std::get_if<UniformValue>(&argument->value);
            if (value == nullptr || !suits(*value, variable)) {
                throw_input_error("the value for '{}' does not fit its type, {}", variable.name,
                                  glsl_type(variable));
            }
            command.set(variable, value->components);
        } else if (variable.kind == Variable::Kind::image) {
            const auto* image = std::get_if<const gl::Image*>(&argument->value);
            if (image == nullptr) throw_input_error("'{}' needs an image", variable.name);
            require_owner((*image)->handle(), *program_, variable.name);
            command.bind(variable, **image);
        } else if (use == nullptr) {
            throw_input_error("'{}' needs an array, not a number", variable.name);
        } else if (variable.kind == Variable::Kind::storage) {
            bind_storage(command, *program_, variable, offset, *use);
        } else {
            require_owner(texture_of(use->array).handle(), *program_, variable.name);
            command.bind(variable, texture_of(use->array));
        }
    }
    return command;
}

void Kernel::dispatch(const std::array<int64_t, 3>& groups, const Arguments& arguments) const {
    const int64_t max_groups = program_->handle().context().capabilities().limits.groups;
    if (std::ranges::max(groups) > max_groups || std::ranges::min(groups) < 0) {
        throw_input_error("cannot dispatch {} groups; an axis takes 0 to {}",
                          fmt::join(groups, "x"), max_groups);
    }
    gl::Command command = bind(Stage::compute, arguments);
    if (std::ranges::min(groups) > 0) command.dispatch(groups);
}

void Kernel::dispatch_linear(int64_t groups, const Arguments& arguments, int64_t layers) const {
    const int64_t max_groups = program_->handle().context().capabilities().limits.groups;
    const int64_t rows = std::max<int64_t>(1, ceil_div(groups, max_groups));
    dispatch({ceil_div(groups, rows), rows, layers}, arguments);
}

void Kernel::draw(const std::vector<Array>& targets, const Arguments& arguments) const {
    draw(targets, arguments, 0, texture_of(targets.at(0)).height());
}

void Kernel::draw(const std::vector<Array>& targets, const Arguments& arguments, int first_row,
                  int rows) const {
    gl::Command command = bind(Stage::fragment, arguments);
    const gl::Texture& first = texture_of(targets.at(0));
    int layers = 0;
    for (const Array& target : targets) {
        gl::Texture& texture = texture_of(target);
        require_owner(texture.handle(), *program_, "a render target");
        if (texture.width() != first.width() || texture.height() != first.height()) {
            throw_input_error("the targets of one draw must have the same size");
        }
        for (const auto& [name, value] : arguments) {
            const auto* use = std::get_if<ArrayUse>(&value);
            if (use != nullptr && use->array.shares_memory_with(target)) {
                throw_input_error("'{}' cannot be read and drawn into at once", name);
            }
        }
        layers += texture.layers();
        command.draw_into(texture);
    }
    const int max_targets = program_->handle().context().capabilities().limits.draw_buffers;
    if (layers > max_targets)
        throw_input_error("a draw has {} render targets; the limit is {}", layers, max_targets);
    command.draw(first_row, rows);
}

void Kernel::draw(const gl::Image& target, const Arguments& arguments, int layer) const {
    require_owner(target.handle(), *program_, "a render target");
    bind(Stage::fragment, arguments).draw(target, layer);
}

void Kernel::rasterize(int width, int height, const Arguments& arguments, int first_row,
                       int rows) const {
    bind(Stage::fragment, arguments).rasterize(width, height, first_row, rows);
}

}  // namespace runnel
