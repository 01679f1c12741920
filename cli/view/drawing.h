#pragma once

#include <string>

#include "cli/view/timeline.h"
#include "props/harness/subject.h"

namespace reweave::cli {

/// What every format draws of a trace: its plan and its timeline. The trace has a plan.
class Drawing {
 public:
  explicit Drawing(const props::Trace& trace)
      : subject_(trace), planned_(subject_.plan_of(trace)), timeline_(make_timeline(trace, plan())) {}

  const engine::PreparedPlan& plan() const { return planned_.prepared; }
  const Timeline& timeline() const { return timeline_; }

  /// Such as "takes pages 4-7 of Track".
  std::string phrase_of(const Moment& moment) const { return props::phrase_of(moment.what, plan()); }

 private:
  props::Subject subject_;
  props::Planned planned_;
  Timeline timeline_;
};

}  // namespace reweave::cli
