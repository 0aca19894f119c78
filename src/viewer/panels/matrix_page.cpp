#include "viewer/panels/matrix_page.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "bench/matmul_ladder.hpp"
#include "bench/problem.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/field_picture.hpp"
#include "runnel/render/levels.hpp"
#include "viewer/session/cell_values.hpp"

namespace runnel::viewer {
namespace {

constexpr const char* colormap = "coolwarm";

/// An element of a square matrix of `size` rows.
using Element = double (*)(double row, double column, double size);

double blur(double row, double column, double size) {
    const double width = std::max(1.0, size / 40);
    return std::exp(-std::pow((row - column) / width, 2) / 2) /
           (width * std::sqrt(2 * std::numbers::pi));
}

double rings(double row, double column, double size) {
    return std::cos(90 * (std::pow(row / size - 0.5, 2) + std::pow(column / size - 0.5, 2)));
}

double cosines(double row, double column, double size) {
    return std::sqrt((row == 0 ? 1 : 2) / size) *
           std::cos(std::numbers::pi * (column + 0.5) * row / size);
}

double cosines_transposed(double row, double column, double size) {
    return cosines(column, row, size);
}

template <uint32_t seed>
double noise(double row, double column, double size) {
    return bench::noise(static_cast<int64_t>(row * size + column), seed);
}

struct Example {
    std::string name;
    std::string explanation;
    std::array<Element, 2> factors;
};

const std::vector<Example> examples{
    {"Blur", "A averages nearby rows, so C is B blurred up and down.", {blur, rings}},
    {"Cosine basis",
     "A is orthogonal and B is its transpose, so C is the identity.",
     {cosines, cosines_transposed}},
    {"Noise", "Random factors, like those of the race.", {noise<1>, noise<2>}}};

HostArray tabulate(Element element, int size) {
    HostArray matrix(DType::float32, {size, size});
    float* value = matrix.values<float>().data();
    for (int row = 0; row < size; ++row) {
        for (int column = 0; column < size; ++column)
            *value++ = static_cast<float>(element(row, column, size));
    }
    return matrix;
}

void race_ladder(Device& device, const Worker::Report& report) {
    const bool software = device.engine().capabilities().software;
    for (int64_t size = software ? 64 : 256; size <= (software ? 512 : 4096); size *= 2) {
        const bench::MatmulLadder ladder(device, size, size);
        report(ladder.measure_on_cpu());
        for (const MatmulForm form : bench::matmul_rungs) report(ladder.measure({.form = form}));
    }
}

}  // namespace

void MatrixPage::multiply() {
    Device& device = context_.device;
    const Array a = upload(device, tabulate(examples[example_].factors[0], size_));
    const Array b = upload(device, tabulate(examples[example_].factors[1], size_));
    const std::array arrays{a, b, matmul(device, a, b).array};
    for (size_t index = 0; index < arrays.size(); ++index) {
        ViewSettings settings{size_, size_, colormap};
        // A symmetric range puts zero in the middle of the diverging color map.
        const CellSource cells(device, arrays[index], 1, 0, arrays[index].size());
        const auto [low, high] = range_of(device, cells, settings);
        settings.range = {-std::max(-low, high), std::max(-low, high)};
        Matrix& matrix = matrices_[index];
        matrix.values = arrays[index];
        matrix.range = *settings.range;
        matrix.picture.set(device, draw_field(device, arrays[index], 1, settings).pixels, false);
    }
}

void MatrixPage::draw(Box box, Worker& worker) {
    if (std::exchange(stale_, false)) context_.attempt([&] { multiply(); });
    panel("matrices", box.cut_top(std::round(box.height() * 0.5F)), [&] {
        draw_controls();
        draw_maps();
    });
    race_.draw(box, worker,
               {"The matmul ladder",
                "Each way of multiplying float32 matrices, from the CPU's library to the tuned "
                "kernel. Errors are against float64.",
                "size"},
               [] { return race_ladder; });
}

void MatrixPage::draw_controls() {
    ImGui::SetNextItemWidth(scaled(150));
    if (const auto picked = combo("example", names_of(examples), examples[example_].name)) {
        example_ = *picked;
        stale_ = true;
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(scaled(150));
    stale_ |= slider("matrix_size", size_, 4, 256, {.log = true, .format = "size %.0f"});
    ImGui::SameLine();
    text(examples[example_].explanation, color::faint);
}

void MatrixPage::draw_maps() {
    constexpr std::array titles{"A", "B", "C = A \u00d7 B"};
    probe_.clear();
    if (!matrices_.back().values) return;
    const int64_t size = matrices_.back().values->shape()[0];
    Box room = remaining_box();
    const float column_width = std::floor(room.width() / 3);
    const float bar_width = scaled(80);
    const float side =
        std::max(1.0F, std::min(column_width - bar_width, room.height() - scaled(34)));
    const float cell = side / static_cast<float>(size);
    std::array<Box, 3> maps;
    for (size_t index = 0; index < maps.size(); ++index) {
        Box column = room.cut_left(column_width);
        column.cut_left(std::floor((column_width - bar_width - side) / 2));
        column.cut_top(scaled(26));
        column = column.cut_top(side);
        const Box map = maps[index] = column.cut_left(side);
        const Matrix& matrix = matrices_[index];
        draw_text({map.middle().x, map.low.y - scaled(4)}, {0.5, 1}, titles.at(index), color::text);
        matrix.picture.draw(map);
        mark(std::string("matrix:") + titles.at(index)[0], map);
        column.cut_left(scaled(8));
        draw_color_bar(column, colormap, matrix.range, false);
        if (!ImGui::IsWindowHovered() || !ImGui::IsMouseHoveringRect(map.low, map.high)) continue;

        const int64_t x =
            std::min(size - 1, static_cast<int64_t>((ImGui::GetMousePos().x - map.low.x) / cell));
        const int64_t y =
            std::min(size - 1, static_cast<int64_t>((ImGui::GetMousePos().y - map.low.y) / cell));
        context_.attempt([&] {
            const CellValues value(context_.device, {*matrix.values, 1}, {.first = {x, y, 0}});
            probe_ = format_text("{}[{}, {}] = {}", titles.at(index)[0], y, x, value.exact_text(0));
        });
        if (index < 2) continue;
        // Outline the row of A and the column of B that make this element of C.
        const float top = maps[0].low.y + static_cast<float>(y) * cell;
        const float left = maps[1].low.x + static_cast<float>(x) * cell;
        ImDrawList& drawing = *ImGui::GetWindowDrawList();
        drawing.AddRect({maps[0].low.x, top - 1}, {maps[0].high.x, top + cell + 1}, IM_COL32_BLACK);
        drawing.AddRect({left - 1, maps[1].low.y}, {left + cell + 1, maps[1].high.y},
                        IM_COL32_BLACK);
    }
}

}  // namespace runnel::viewer
