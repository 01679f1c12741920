#include "props/trace/fault.h"

#include <format>

namespace reweave::props {

std::string describe(const Fault& fault) {
  const std::string_view kind = name_of(fault.kind);
  if (strikes_on_arrival(fault.kind)) return std::string(kind);
  if (const auto* from = std::get_if<FromStep>(&fault.when)) return std::format("{} from step {}", kind, from->step);
  const auto& at = std::get<AtChance>(fault.when);
  switch (fault.kind) {
    case FaultKind::cancel:
      return std::string(kind);
    case FaultKind::early_close:
      return std::format("{} in place of batch {}", kind, at.chance);
    case FaultKind::failed_spill:
    case FaultKind::full_spill:
      return std::format("{} at file operation {}", kind, at.chance);
    default:
      return std::format("{} in {}", kind, to_string(at.task));
  }
}

}  // namespace reweave::props
