#include <gmock/gmock.h>

#include "engine/data/error.h"
#include "engine/data/vector_writer.h"
#include "tests/engine/operators/support/heap_meter.h"
#include "tests/engine/operators/support/rig.h"

namespace reweave::engine::test {
namespace {

/// A plan whose input has so many rows, and the count of rows that it outputs.
struct Workload {
  const char* name;
  PlanNode (*plan)(Rig&, std::uint32_t rows);
  std::uint32_t (*output_rows)(std::uint32_t rows);
};

void PrintTo(const Workload& workload, std::ostream* out) { *out << workload.name; }

/// 64 bytes a row: a unique integer, an integer with 500 values, and a long text.
const std::vector<Type> wide_types{Type::integer, Type::integer, Type::text};
constexpr std::uint32_t wide_row_bytes = 64;

PlanNode wide_rows(Rig& rig, std::uint32_t rows) {
  return rig.source(wide_types, [rows, step = rig.settings().batch_rows](std::size_t index) -> std::optional<Batch> {
    const auto first = static_cast<std::uint32_t>(index * step);
    if (first >= rows) return std::nullopt;
    const std::uint32_t count = std::min(step, rows - first);
    VectorWriter texts(Type::text, count);
    for (std::uint32_t row = 0; row < count; ++row) texts.set(row, Datum::of_text("a text that is thirty-two bytes."));
    return Batch{
        .columns = {integers(first, count, [](std::int64_t i) { return static_cast<std::int64_t>(hash_integer(i)); }),
                    integers(first, count, [](std::int64_t i) { return i % 500; }), std::move(texts).finish()},
        .rows = count};
  });
}

PlanNode wide_join(Rig& rig, ColumnIndex key, JoinKind kind, std::uint32_t rows, std::uint32_t probe_rows) {
  const HashJoin join{{.kind = kind, .keys = {{.left = key, .right = key}}, .outputs = {0, 1, 2}}};
  return rig.node(join, {wide_rows(rig, rows), wide_rows(rig, probe_rows)}, wide_types);
}

PlanNode wide_aggregate(Rig& rig, std::uint32_t rows, const std::vector<Key>& keys, AggregateCall call) {
  std::vector<Type> types;
  for (const Key& key : keys) types.push_back(wide_types[key.column]);
  for (const ColumnIndex column : call.arguments) call.argument_types.push_back(wide_types[column]);
  types.push_back(result_type(call.function, call.argument_types));
  return rig.node(HashAggregate{{.keys = keys, .calls = {call}}}, {wide_rows(rig, rows)}, types);
}

std::uint32_t every_row(std::uint32_t rows) { return rows; }
std::uint32_t each_of_500(std::uint32_t rows) { return std::min(rows, 500U); }

const Workload workloads[] = {
    {"Sort",
     [](Rig& rig, std::uint32_t rows) { return rig.node(Sort{.keys = {{}}}, {wide_rows(rig, rows)}, wide_types); },
     every_row},
    {"Join", [](Rig& rig, std::uint32_t rows) { return wide_join(rig, 0, JoinKind::inner, rows, rows); }, every_row},
    {"JoinOnOneKey", [](Rig& rig, std::uint32_t rows) { return wide_join(rig, 2, JoinKind::full_outer, rows, 1); },
     every_row},
    {"Groups",
     [](Rig& rig, std::uint32_t rows) {
       return wide_aggregate(rig, rows, {{.column = 0}, {.column = 2}},
                             {.function = AggregateFunction::sum, .arguments = {1}});
     },
     every_row},
    {"Distinct",
     [](Rig& rig, std::uint32_t rows) {
       return wide_aggregate(rig, rows, {{.column = 1}},
                             {.function = AggregateFunction::count, .arguments = {0}, .distinct = true});
     },
     each_of_500},
    {"GroupConcat",
     [](Rig& rig, std::uint32_t rows) {
       return wide_aggregate(rig, rows, {{.column = 1}},
                             {.function = AggregateFunction::group_concat, .arguments = {2, 2}});
     },
     each_of_500},
};

class Spilling : public testing::TestWithParam<Workload> {
 protected:
  static constexpr std::uint32_t share = 512 << 10;

  static void run(Rig& rig, std::uint32_t rows) {
    const PlanNode plan = GetParam().plan(rig, rows);
    std::uint32_t output_rows = 0;
    rig.drain(*rig.instantiate(plan), [&](const Batch& batch) {
      output_rows += batch.rows;
      return true;
    });
    EXPECT_EQ(output_rows, GetParam().output_rows(rows));
  }
};

TEST_P(Spilling, StaysWithinTwiceTheShareOnTenTimesAsMuch) {
  Rig rig(256, share);
  const std::int64_t peak = peak_heap_of([&] { run(rig, 10 * share / wide_row_bytes); });
  EXPECT_GT(peak, 0);
  EXPECT_LE(peak, 2 * share);
  EXPECT_EQ(rig.most_open_files(), 1U);
}

TEST_P(Spilling, DoesNotHappenWithinTheShare) {
  Rig rig(256, share);
  run(rig, share / 3 / wide_row_bytes);
  EXPECT_EQ(rig.most_open_files(), 0U);
}

TEST_P(Spilling, PassesOnAFileErrorAndGivesEverythingBack) {
  for (const std::size_t call : {0, 7, 30}) {
    Rig rig(4, 100);
    rig.fail_file_call(call);
    EXPECT_THAT([&] { run(rig, 200); }, testing::Throws<Error>(testing::Property(&Error::kind, ErrorKind::io)));
  }
}

INSTANTIATE_TEST_SUITE_P(Operators, Spilling, testing::ValuesIn(workloads), testing::PrintToStringParamName());

}  // namespace
}  // namespace reweave::engine::test
