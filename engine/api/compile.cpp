#include "engine/api/compile.h"

#include "engine/data/error.h"
#include "engine/plan/plan_json.h"
#include "engine/plan/validate.h"
#include "engine/planner/planner.h"
#include "engine/sql/bind.h"

namespace reweave::engine {
namespace {

Catalog& laid_out(Catalog& catalog, const Settings& settings) {
  catalog.set_layout({.page_rows = settings.page_rows, .partitions = settings.partitions});
  return catalog;
}

Plan rechecked(Plan plan) {
  const std::vector<std::string> faults = find_faults(plan);
  if (!faults.empty())
    throw Error(ErrorKind::internal, "internal error: the planner made a bad plan: " + faults.front());
  return plan;
}

}  // namespace

Plan compile(std::string_view sql, Catalog& catalog, const Settings& settings, Chooser& chooser) {
  return rechecked(plan_query(bind_sql(sql, laid_out(catalog, settings)), settings, chooser));
}

Plan compile(std::string_view sql, Catalog& catalog, const Settings& settings) {
  CostChooser chooser;
  return compile(sql, catalog, settings, chooser);
}

Plan compile_serial(std::string_view sql, Catalog& catalog, const Settings& settings) {
  return rechecked(plan_serial_query(bind_sql(sql, laid_out(catalog, settings)), settings));
}

Plan load_plan(std::string_view json, Catalog& catalog, const Settings& settings) {
  return plan_from_json(json, laid_out(catalog, settings));
}

}  // namespace reweave::engine
