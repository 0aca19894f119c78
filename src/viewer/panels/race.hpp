#pragma once

#include "viewer/session/worker.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// A benchmark across sizes: its button, its chart, and a table with each result's error.
class Race {
public:
    struct Words {
        std::string title;
        std::string explanation;
        /// What a row's size counts.
        std::string size_name;
    };

    void draw(Box box, Worker& worker, const Words& words,
              const std::function<Worker::Job()>& make_job);
    const Rows& rows() const { return *rows_; }

private:
    void draw_chart(const std::string& size_name) const;
    void draw_table(const std::string& size_name) const;

    std::shared_ptr<Rows> rows_ = std::make_shared<Rows>();
};

}  // namespace runnel::viewer
