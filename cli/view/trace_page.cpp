#include <nlohmann/json.hpp>

#include "cli/html/page.h"
#include "cli/view/page_data.h"
#include "cli/view/view.h"

namespace reweave::cli {

std::span<const Asset> trace_page_assets();

std::string to_trace_page(const props::Trace& trace, std::string_view title) {
  nlohmann::ordered_json data{{"summary", summary_data(trace)}};
  if (!trace.plan.empty()) {
    const Drawing drawing(trace);
    data["plan"] = plan_data(trace, drawing);
    data["timeline"] = timeline_data(drawing);
  }
  return to_html(title, trace_page_assets(), data);
}

}  // namespace reweave::cli
