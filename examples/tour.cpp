// Arrays, an op, a kernel of your own and a sketch, with no window.
#include <iostream>
#include <runnel/runnel.hpp>

namespace {

void show(runnel::Device& device, const char* name, const runnel::Array& array) {
    const runnel::HostArray host = download(device, array);
    std::cout << name << ':';
    for (const float value : host.values<float>()) std::cout << ' ' << value;
    std::cout << '\n';
}

void take_the_tour() {
    runnel::Device device;
    const runnel::Array a =
        upload(device, runnel::HostArray({2, 2}, std::vector<float>{1, 2, 3, 4}));

    // An expression runs as one kernel.
    show(device, "2a + 1", evaluate(device, 2 * a + 1));
    show(device, "a @ a", matmul(device, a, a).array);

    const runnel::StreamKernel kernel{.code = "float map() { return gain * x + float(index); }",
                                      .streams = {{"x", a}},
                                      .values = {{"gain", 10.0}}};
    show(device, "kernel", map(device, kernel, runnel::DType::float32));

    runnel::Simulation heat(device, "heat",
                            {.params = {{"width", "3"}, {"height", "1"}, {"rate", "0.25"}}});
    heat.write("u", runnel::HostArray({1, 3}, std::vector<float>{0, 16, 0}));
    heat.step(2);
    show(device, "heat", heat.field("u"));
}

}  // namespace

int main() {
    try {
        take_the_tour();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
