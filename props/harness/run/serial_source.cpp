#include "props/harness/run/serial_source.h"

#include "engine/api/compile.h"
#include "engine/run/execution.h"
#include "props/harness/run/judge.h"
#include "props/trace/rows.h"

namespace reweave::props {

RowSource serial_source(engine::Catalog& catalog) {
  return [&catalog](std::string_view sql, std::size_t most_rows) -> RowSource::result_type {
    try {
      const engine::Settings settings;
      const engine::PreparedPlan plan(compile_serial(sql, catalog, settings), settings);
      engine::Execution execution(plan);
      std::vector<Row> rows;
      for (std::optional<engine::Batch> batch; rows.size() < most_rows && (batch = execution.next());) {
        append_rows(*batch, rows);
      }
      rows.resize(std::min(rows.size(), most_rows));
      return rows;
    } catch (const engine::Error& error) {
      if (is_always_a_failure(error)) throw;
      return std::unexpected(error.what());
    }
  };
}

}  // namespace reweave::props
