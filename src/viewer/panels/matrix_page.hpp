#pragma once

#include "viewer/panels/race.hpp"
#include "viewer/ui/shown_picture.hpp"

namespace runnel::viewer {

/// The page that shows a matrix product as three heat maps, above a benchmark of matmul's forms.
class MatrixPage {
public:
    explicit MatrixPage(ViewerContext& context) : context_(context) {}

    void draw(Box box, Worker& worker);
    const Race& race() const { return race_; }
    /// The exact value under the mouse, if it is on an element.
    const std::string& probe() const { return probe_; }

private:
    struct Matrix {
        std::optional<Array> values;
        ShownPicture picture;
        ValueRange range{};
    };

    void multiply();
    void draw_controls();
    void draw_maps();

    ViewerContext& context_;
    size_t example_ = 0;
    int size_ = 64;
    bool stale_ = true;
    /// A, B and C.
    std::array<Matrix, 3> matrices_;
    std::string probe_;
    Race race_;
};

}  // namespace runnel::viewer
