#pragma once

#include "cli/workspace.hpp"

namespace runnel::test {

/// Three cells that start at 1 and halve at every step, unless `body` does something else.
inline void write_halving_sketch(const Workspace& here, const std::string& folder = "halve",
                                 const std::string& body = "next.u = factor * u;") {
    here.write(folder + "/sketch.toml", R"(format = 1
[params]
factor = { default = 0.5 }
n = { default = 3 }
[fields.u]
type = "float"
shape = ["n"]
[[init]]
map = "ones.glsl"
writes = ["u"]
[[step]]
stencil = "step.glsl"
radius = 1
writes = ["u"]
[metrics]
total = { sum = "u" }
largest = { max = "u" }
)");
    here.write(folder + "/ones.glsl", "void update() { next.u = 1.0; }\n");
    here.write(folder + "/step.glsl", "void update() {\n" + body + "\n}\n");
}

}  // namespace runnel::test
