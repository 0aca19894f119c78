#include "runnel/render/camera.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/mat3x3.hpp>

namespace runnel {
namespace {

/// The rotation whose columns are the camera's axes.
glm::dmat3 orientation(const Camera& camera) {
    const glm::dmat4 turned = glm::rotate(glm::dmat4(1), camera.yaw, glm::dvec3(0, 1, 0));
    return glm::rotate(turned, camera.pitch, glm::dvec3(1, 0, 0));
}

glm::dvec3 vector_of(const Point& point) {
    return {point[0], point[1], point[2]};
}

Point point_of(const glm::dvec3& vector) {
    return {vector[0], vector[1], vector[2]};
}

}  // namespace

std::array<Point, 3> Camera::axes() const {
    const glm::dmat3 columns = orientation(*this);
    return {point_of(columns[0]), point_of(columns[1]), point_of(columns[2])};
}

std::array<double, 2> Camera::project(const Point& point) const {
    const glm::dvec3 seen = (vector_of(point) - vector_of(center)) * orientation(*this) / span;
    return {seen[0], seen[1]};
}

Point Camera::point_at(double right, double down) const {
    return point_of(vector_of(center) + orientation(*this) * glm::dvec3(right, down, 0) * span);
}

}  // namespace runnel
