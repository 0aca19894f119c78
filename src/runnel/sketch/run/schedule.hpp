#pragma once

#include "runnel/sketch/passes/pass.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel {

/// The passes of one phase, with their groups and repeats.
class Schedule {
public:
    Schedule(State& state, const std::vector<PassSpec>& passes, Phase phase);

    /// Runs every pass as the state's present step.
    void run_once();
    /// Runs steps, and counts them in the state.
    void advance(int64_t steps);
    void prepare(int64_t steps);
    std::vector<PassReport> report();
    std::vector<Knob> knobs() const;

private:
    struct Leaf {
        /// Without what only the pass and its timer know.
        PassReport report;
        std::unique_ptr<Pass> pass;
        /// `step` is set for each run.
        Clock clock;
        gl::Timer timer;
        /// It would change only frozen fields, so it is compiled but not run.
        bool idle;
    };

    struct Node {
        int64_t repeat = 1;
        /// A group has members, and a pass has a leaf.
        std::vector<Node> members;
        std::optional<size_t> leaf;
    };

    std::vector<Node> build(const std::vector<PassSpec>& passes, const Clock& enclosing);
    size_t add_leaf(const PassSpec& spec, const Clock& clock, bool repeats);
    void run(const std::vector<Node>& nodes);
    void run(Leaf& leaf, int64_t runs);
    bool fuses_steps() const;

    State* state_;
    Phase phase_;
    /// The phase has one pass alone, so its runs follow each other across steps.
    bool lone_pass_;
    size_t passes_seen_ = 0;
    std::vector<Leaf> leaves_;
    std::vector<Node> nodes_;
};

}  // namespace runnel
