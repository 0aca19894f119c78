#include "viewer/session/cell_values.hpp"

#include "runnel/compute/transfer.hpp"
#include "runnel/core/format.hpp"

namespace runnel::viewer {

CellValues::CellValues(Device& device, const GridArray& field, const Lattice& lattice)
    : dtype_(field.values.dtype()),
      components_(field.components),
      values_(convert(download(device, gather(device, field, lattice)), DType::float64)) {}

double CellValues::value(int64_t cell, int component) const {
    return values_.values<double>()[cell * components_ + component];
}

std::string CellValues::text(int64_t cell, int component, int digits) const {
    const double number = value(cell, component);
    if (digits > 0) return format_text("{:.{}g}", number, digits);
    return dtype_ == DType::float32 ? format_text("{}", static_cast<float>(number))
                                    : format_text("{}", number);
}

std::string CellValues::exact_text(int64_t cell) const {
    if (components_ == 1) return text(cell, 0);
    std::string list = "(" + text(cell, 0);
    for (int component = 1; component < components_; ++component)
        list += ", " + text(cell, component);
    return list + ")";
}

}  // namespace runnel::viewer
