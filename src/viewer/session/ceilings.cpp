#include "viewer/session/ceilings.hpp"

#include <fstream>

#include "bench/ceilings.hpp"
#include "runnel/core/format.hpp"

namespace runnel::viewer {

Ceilings::Ceilings(const Device& device, Worker& worker) : worker_(worker) {
    const gl::Capabilities& driver = device.engine().capabilities();
    if (const std::filesystem::path folder = default_cache_folder(); !folder.empty()) {
        file_ = folder.parent_path() /
                format_text("ceilings-{:x}.txt",
                            std::hash<std::string>{}(driver.renderer + driver.version));
    }
    if (!(std::ifstream(file_) >> gigabytes_per_second >> gigaflops)) measure();
}

void Ceilings::measure() {
    worker_.start([](Device& device,
                     const Worker::Report& report) { bench::run_ceilings(device, {}, report); },
                  rows_);
}

void Ceilings::update() {
    if (rows_->size() < 2) return;
    gigabytes_per_second = rows_->front().rate;
    gigaflops = rows_->back().rate;
    rows_->clear();
    // A cache that cannot be written only costs measuring again.
    std::error_code ignored;
    std::filesystem::create_directories(file_.parent_path(), ignored);
    std::ofstream(file_) << gigabytes_per_second << ' ' << gigaflops << '\n';
}

}  // namespace runnel::viewer
