#include "props/oracle/latitude/doubts/doubts.h"

#include "props/oracle/latitude/doubts/kinds.h"

namespace reweave::props {

std::vector<Doubt> list_doubts(const Select& select) {
  std::vector<Doubt> doubts;
  doubt_cut(select, doubts);
  doubt_misplaced_distinct(select, doubts);
  for (const Core& core : select.cores) {
    doubt_groups_and_windows(select, core, doubts);
    doubt_distinct(select, core, doubts);
  }
  doubt_set_operators(select, doubts);
  doubt_affinity(select, doubts);
  return doubts;
}

}  // namespace reweave::props
