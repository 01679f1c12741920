#include "props/suites/suites.h"

#include <stdexcept>
#include <string>

#include "props/machines/exchange_machine.h"
#include "props/machines/pool_machine.h"
#include "props/machines/supplier_machine.h"

namespace reweave::props {
namespace {

template <auto DrawScript, auto RunMachine>
sim::Body draw_machine(Choices& choices) {
  return [script = DrawScript(choices)] { RunMachine(script); };
}

constexpr Suite suite_table[] = {
    {"queries", "Any query gives SQLite's rows and keeps every invariant", QueryProperty{}, 12},
    {"exchanges", "So do ordered, grouped and limited queries, which merge and close early",
     QueryProperty{Focus::exchanges}, 4},
    {"joins", "So do inner and outer joins", QueryProperty{Focus::joins}, 6},
    {"aggregates", "So do groups and aggregates", QueryProperty{Focus::aggregates}},
    {"ordering", "So do ORDER BY, LIMIT and OFFSET", QueryProperty{Focus::ordering}},
    {"subqueries", "So do derived tables and subqueries, correlated or not", QueryProperty{Focus::subqueries}, 4},
    {"sets", "So do DISTINCT, UNION, INTERSECT and EXCEPT", QueryProperty{Focus::sets}},
    {"windows", "So do window functions", QueryProperty{Focus::windows}},
    {"expressions", "So do operators and functions", QueryProperty{Focus::expressions}},
    {"memory", "So do queries that spill", QueryProperty{Focus::memory}, 1},
    {"faults", "After a fault, the client gets that error or the whole answer",
     QueryProperty{.emphasis = Emphasis::faults}, 3},
    {"determinism", "One schedule gives the same steps and rows twice", QueryProperty{.emphasis = Emphasis::repeats},
     1},
    {"threads", "Queries pass on OS threads too", QueryProperty{.emphasis = Emphasis::os_threads}, 1},
    {"exchange-model", "An exchange behaves as bounded lanes that overflow only in a stall",
     ModelProperty{draw_machine<draw_exchange_script, run_exchange_machine>}, 3},
    {"supplier-model", "The page supplier grants each page once",
     ModelProperty{draw_machine<draw_supplier_script, run_supplier_machine>}, 1},
    {"pool-model", "The worker pool grants reservations whole, and within its capacity",
     ModelProperty{draw_machine<draw_pool_script, run_pool_machine>}, 1},
};

}  // namespace

std::span<const Suite> all_suites() { return suite_table; }

const Suite& suite_named(std::string_view name) {
  std::string names;
  for (const Suite& suite : suite_table) {
    if (suite.name == name) return suite;
    names.append(names.empty() ? "" : ", ").append(suite.name);
  }
  throw std::invalid_argument("no suite is named '" + std::string(name) + "'; the suites are " + names);
}

}  // namespace reweave::props
