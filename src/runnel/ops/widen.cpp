#include "runnel/ops/widen.hpp"

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/pieces.hpp"

namespace runnel {
namespace {

constexpr int64_t group_size = 256;

const char* narrow_type(DType dtype) {
    switch (dtype) {
        case DType::float32: return "float";
        case DType::int32: return "int";
        case DType::uint32: return "uint";
        default: refuse("cannot widen {} to float64", name_of(dtype));
    }
}

}  // namespace

Array widen(Device& device, const Array& array) {
    if (array.dtype() == DType::float64) return unpack(device, array);
    const Kernel& kernel = device.kernel(
        "ops/widen.comp",
        {{"ELEMENT", narrow_type(array.dtype())}, {"THREADS", std::to_string(group_size)}});
    const pieces::Operand from{unpack(device, array), {0, 0, 1, 0}};
    const pieces::Operand to{device.allocate(DType::float64, array.shape()), from.stride};
    pieces::for_each(device, {1, 1, array.size(), 1}, {to}, {}, [&](const pieces::Piece& piece) {
        const int64_t count = piece.count[pieces::column];
        kernel.dispatch_linear(
            ceil_div(count, group_size),
            {{"from", from.read_by(piece)}, {"to", to.written_by(piece)}, {"count", count}});
    });
    return to.array;
}

}  // namespace runnel
