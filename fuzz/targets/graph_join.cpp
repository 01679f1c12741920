#include "fuzz/targets/graph_join.h"

#include <fmt/core.h>

#include <map>

#include "engine/plan/join_kind.h"

namespace reweave::fuzz {
namespace {

using namespace engine;

/// The same join with its sides exchanged.
JoinKind mirrored(JoinKind kind) {
  using enum JoinKind;
  static const std::map<JoinKind, JoinKind> mirrors{
      {inner, inner},          {full_outer, full_outer},    {left_outer, right_outer}, {left_semi, right_semi},
      {left_anti, right_anti}, {left_exists, right_exists}, {left_in, right_in}};
  return mirrors.at(kind);
}

Expr sum_is_odd() {
  const Expr sum = Expr::call(Function::add, {Expr::column(1, Type::integer), Expr::column(3, Type::integer)});
  return Expr::call(Function::remainder, {sum, Expr::integer(2)});
}

}  // namespace

Operation GraphJoin::operation() const {
  const bool probes = method == JoinMethod::probe;
  Join join{probes ? mirrored(kind) : kind, {{.nulls_match = nulls_match}}, {}, {0, has_mark(kind) ? 2U : 1U}};
  if (outputs_pairs(kind)) join.outputs = {probes ? 2U : 0U, probes ? 1U : 3U};
  if (has_residual) join.residual = sum_is_odd();
  return method == JoinMethod::merge ? Operation(MergeJoin{join}) : Operation(HashJoin{join});
}

std::string GraphJoin::sql(const std::string& stream, const std::string& other) const {
  const std::string match =
      fmt::format("a.k {} b.k{}", nulls_match ? "IS" : "=", has_residual ? " AND (a.v + b.v) % 2" : "");
  const auto write = [&](std::string_view pattern) { return fmt::format(fmt::runtime(pattern), stream, other, match); };
  switch (kind) {
    case JoinKind::inner:
      return write("(SELECT a.k, b.v FROM {} AS a JOIN {} AS b ON {})");
    case JoinKind::left_outer:
      return write("(SELECT a.k, b.v FROM {} AS a LEFT JOIN {} AS b ON {})");
    case JoinKind::full_outer:
      // SQLite's own FULL JOIN is young, and has had wrong answers.
      return write(
          "(SELECT a.k, b.v FROM {0} AS a LEFT JOIN {1} AS b ON {2} UNION ALL "
          "SELECT NULL, v FROM {1} AS b WHERE NOT EXISTS (SELECT 1 FROM {0} AS a WHERE {2}))");
    case JoinKind::left_semi:
      return write("(SELECT k, v FROM {} AS a WHERE EXISTS (SELECT 1 FROM {} AS b WHERE {}))");
    case JoinKind::left_anti:
      return write("(SELECT k, v FROM {} AS a WHERE NOT EXISTS (SELECT 1 FROM {} AS b WHERE {}))");
    case JoinKind::left_exists:
      return write("(SELECT k, EXISTS (SELECT 1 FROM {1} AS b WHERE {2}) AS v FROM {0} AS a)");
    default:
      return write("(SELECT k, k IN (SELECT k FROM {1}) AS v FROM {0} AS a)");
  }
}

}  // namespace reweave::fuzz
