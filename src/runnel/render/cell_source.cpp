#include "runnel/render/cell_source.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/canvas.hpp"

namespace runnel {
namespace {

/// This limit keeps loops over a window within llvmpipe's cap, and so launches short.
constexpr int64_t max_window_cells = int64_t{1} << 24;
/// Kernels index cells by a uint.
constexpr int64_t max_source_cells = int64_t{1} << 32;

}  // namespace

CellSource::CellSource(Device& device, Array array, int components, int64_t first, int64_t count,
                       std::optional<int> component)
    : device_(device),
      array_(std::move(array)),
      components_(components),
      component_(component.value_or(components == 1 ? 0 : -1)),
      first_(first),
      count_(count) {
    if (is_complex(array_.dtype()) || components < 1 || (components > 4 && !component)) {
        throw_input_error("cannot draw cells of {} {}", components, name_of(array_.dtype()));
    }
    if (array_.packed() &&
        int64_t{4} * texture_of(array_).layers() != components * size_of(array_.dtype())) {
        throw_input_error("the array to draw is not packed in cells of {}", components);
    }
    if (component && (*component < 0 || *component >= components)) {
        throw_input_error("cells of {} values have no component {}", components, *component);
    }
    if (count > max_source_cells)
        throw_input_error("cannot draw {} cells; the limit is {}", count, max_source_cells);
}

std::vector<IndexRange> CellSource::windows(int64_t begin, int64_t end) const {
    const int64_t cell_bytes = components_ * size_of(array_.dtype());
    return split_evenly({begin, end - begin},
                        std::min(max_window_cells, device_.engine().window_bytes() / cell_bytes));
}

void CellSource::launch(const std::string& path, const IndexRange& window, int64_t threads,
                        Arguments arguments) const {
    const int64_t first = first_ + window.first;
    arguments.push_back({"window_first", window.first});
    arguments.push_back({"window_count", window.count});
    if (array_.packed()) {
        arguments.push_back({"texels", reads(array_)});
        arguments.push_back({"texels_first", first});
    } else {
        const ArrayUse use = reads(array_).window(first * components_, window.count * components_);
        arguments.push_back({"words", use.as_words()});
    }
    const Slots slots{{"PACKED", flag(array_.packed())},
                      {"COMPONENTS", std::to_string(components_)},
                      {"COMPONENT", std::to_string(component_)},
                      {"DTYPE", std::string(name_of(array_.dtype()))}};
    device_.engine()
        .kernel(path, slots)
        .dispatch_linear(ceil_div(threads, render_group_size), arguments);
    device_.engine().flush();
}

}  // namespace runnel
