// A user's program that splits a Simulation. Each rank prints what it finds. With an argument, the
// ranks differ in their seeds.
#include <cstdio>
#include <runnel/runnel.hpp>

int main(int argc, char** /*argv*/) {
    try {
        runnel::Device device(runnel::device_options_for_rank());
        runnel::Simulation heat(device, "heat",
                                {.seed = argc > 1 ? runnel::this_rank() : 0,
                                 .params = {{"width", "12"}, {"height", "11"}},
                                 .split = true});
        heat.step(9);
        heat.save_checkpoint("heat.ckpt");
        std::printf("%d %d %.17g\n", runnel::this_rank(), runnel::rank_count(),
                    heat.metric("total"));
        return 0;
    } catch (const runnel::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
