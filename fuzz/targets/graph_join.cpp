#include "fuzz/targets/graph_join.h"

#include <format>
#include <map>
#include <stdexcept>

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

// The columns of a pair of rows. A join that outputs one side has that side's first, and then its mark.
constexpr ColumnIndex left_k = 0;
constexpr ColumnIndex left_v = 1;
constexpr ColumnIndex right_k = 2;
constexpr ColumnIndex right_v = 3;
constexpr ColumnIndex mark = 2;

Expr sum_is_odd() {
  const Expr sum =
      Expr::call(Function::add, {Expr::column(left_v, Type::integer), Expr::column(right_v, Type::integer)});
  return Expr::call(Function::remainder, {sum, Expr::integer(2)});
}

}  // namespace

Operation GraphJoin::operation() const {
  const bool probes = method == JoinMethod::probe;
  Join join{
      probes ? mirrored(kind) : kind, {{.nulls_match = nulls_match}}, {}, {left_k, has_mark(kind) ? mark : left_v}};
  if (outputs_pairs(kind)) join.outputs = probes ? std::vector{right_k, left_v} : std::vector{left_k, right_v};
  if (has_residual) join.residual = sum_is_odd();
  return method == JoinMethod::merge ? Operation(MergeJoin{join}) : Operation(HashJoin{join});
}

std::string GraphJoin::sql(const std::string& stream, const std::string& other) const {
  const std::string match =
      std::format("a.k {} b.k{}", nulls_match ? "IS" : "=", has_residual ? " AND (a.v + b.v) % 2" : "");
  const auto write = [&](std::string_view pattern) {
    return std::vformat(pattern, std::make_format_args(stream, other, match));
  };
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
    case JoinKind::left_in:
      return write("(SELECT k, k IN (SELECT k FROM {1}) AS v FROM {0} AS a)");
    default:
      throw std::logic_error("a graph's join has the stream as its left side");
  }
}

}  // namespace reweave::fuzz
