#include <nlohmann/json.hpp>

#include "cli/html/page.h"
#include "cli/view/page_data.h"
#include "cli/view/view.h"

namespace reweave::cli {

std::span<const Asset> trace_page_assets();

namespace {

/// An older trace holds every column of a user's tables.
props::Trace with_only_what_is_read(props::Trace trace) {
  if (trace.provenance != props::Provenance::user || !std::holds_alternative<props::Database>(trace.database))
    return trace;
  props::Subject subject(trace);
  props::Trace fresh = trace.plan.empty() ? subject.start_trace(subject.settings(), trace.recipe)
                                          : subject.start_trace(subject.plan_of(trace));
  trace.database = std::move(fresh.database);
  return trace;
}

}  // namespace

std::string to_trace_page(const props::Trace& trace, std::string_view title) {
  nlohmann::ordered_json data{{"summary", summary_data(with_only_what_is_read(trace))}};
  if (!trace.plan.empty()) {
    const Drawing drawing(trace);
    data["plan"] = plan_data(trace, drawing);
    data["timeline"] = timeline_data(drawing);
  }
  return to_html(title, trace_page_assets(), data);
}

}  // namespace reweave::cli
