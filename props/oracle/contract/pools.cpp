#include "props/oracle/contract/pools.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "props/oracle/contract/sql_function.h"

namespace reweave::props {
namespace {

/// A placeholder is a BLOB of these bytes and the number of its pick.
constexpr std::string_view placeholder_mark = "\xff\xfe reweave pick \xfd";

}  // namespace

class Pools::Collector {
 public:
  explicit Collector(Pools& all) : all_(all) {}

  void add(SqlArguments arguments) { ++rows_[Row(std::from_range, arguments | std::views::transform(to_value))]; }
  /// Its windows are whole partitions, which no row leaves.
  static void remove(SqlArguments) {}

  void report(sqlite3_context* context) {
    if (rows_.size() > 1) {
      all_.pools_.push_back({std::exchange(rows_, {})});
      handle_ = static_cast<std::int64_t>(all_.pools_.size());
    }
    if (handle_ > 0) sqlite3_result_int64(context, handle_);
  }

 private:
  Pools& all_;
  std::map<Row, std::size_t> rows_;
  std::int64_t handle_ = 0;
};

class Pools::Noter {
 public:
  explicit Noter(Pools& all) : all_(all) {}

  void add(SqlArguments arguments) {
    Pool* pool = all_.pool_of(arguments[0]);
    if (pool == nullptr || pool->rows.empty()) return;
    for (std::size_t column = 0; column < pool->rows.begin()->first.size(); ++column) {
      std::set<Value> values;
      for (const Row& row : std::views::keys(pool->rows)) values.insert(row[column]);
      if (values.size() < 2) continue;
      Variety& variety = all_.noted[column];
      const auto is_like_first = [first = any_spelling(*values.begin())](const Value& value) {
        return any_spelling(value) == first;
      };
      variety.is_only_spelling = variety.is_only_spelling && std::ranges::all_of(values, is_like_first);
      if (variety.is_only_spelling) variety.values.merge(values);
    }
    pool->rows.clear();
  }

  static void remove(SqlArguments) {}
  static void report(sqlite3_context* context) { sqlite3_result_int(context, 1); }

 private:
  Pools& all_;
};

void Pools::lend(const Connection& connection, const std::function<void()>& run) {
  auto among = [this](sqlite3_context* context, SqlArguments arguments) {
    if (Pool* pool = pool_of(arguments[0])) {
      const Value wanted = any_spelling(to_value(arguments[1]));
      std::erase_if(pool->rows, [&](const auto& row) { return any_spelling(row.first.back()) != wanted; });
    }
    sqlite3_result_value(context, arguments[0]);
  };
  auto numbers = [this](sqlite3_context* context, SqlArguments arguments) {
    if (Pool* pool = pool_of(arguments[0]); pool != nullptr && !std::exchange(pool->is_numbered, true)) {
      std::int64_t number = sqlite3_value_int64(arguments[1]);
      for (const auto& [row, count] : std::exchange(pool->rows, {})) {
        for (std::size_t i = 0; i < count; ++i) pool->rows[Row{number++}] = 1;
      }
    }
    sqlite3_result_value(context, arguments[0]);
  };
  auto pick = [this](sqlite3_context* context, SqlArguments arguments) {
    const Pool* pool = pool_of(arguments[1]);
    if (pool == nullptr) return sqlite3_result_value(context, arguments[0]);
    const std::string placeholder = std::format("{}{}", placeholder_mark, picks_.size());
    picks_.push_back({to_value(arguments[0]), pool, static_cast<std::size_t>(sqlite3_value_int(arguments[2])),
                      sqlite3_value_int64(arguments[3])});
    sqlite3_result_blob64(context, placeholder.data(), placeholder.size(), SQLITE_TRANSIENT);
  };
  const LentFunction functions[] = {{connection, "reweave_pool", std::type_identity<Collector>(), *this},
                                    {connection, "reweave_note", std::type_identity<Noter>(), *this},
                                    {connection, "reweave_among", among},
                                    {connection, "reweave_numbers", numbers},
                                    {connection, "reweave_pick", pick}};
  run();
}

Pools::Pool* Pools::pool_of(sqlite3_value* handle) {
  const auto number = static_cast<std::size_t>(sqlite3_value_int64(handle));
  return number - 1 < pools_.size() ? &pools_[number - 1] : nullptr;
}

const Pools::Pick* Pools::pick_of(const Value& value) const {
  const auto* blob = std::get_if<Blob>(&value);
  if (blob == nullptr || !blob->bytes.starts_with(placeholder_mark)) return nullptr;
  const std::size_t number = std::strtoull(blob->bytes.c_str() + placeholder_mark.size(), nullptr, 10);
  return number < picks_.size() ? &picks_[number] : nullptr;
}

const Value& Pools::resolved(const Value& value) const {
  const Pick* pick = pick_of(value);
  return pick != nullptr ? pick->own : value;
}

bool Pools::admit(const Row& expected, const Row& actual) const {
  // The values of one turn must come from one row of its pool.
  std::map<std::pair<const Pool*, std::int64_t>, std::pair<std::vector<std::size_t>, Row>> turns;
  for (const auto& [wanted, value] : std::views::zip(expected, actual)) {
    const Pick* pick = pick_of(wanted);
    if (pick == nullptr && wanted != value) return false;
    if (pick == nullptr) continue;
    auto& [columns, values] = turns[{pick->pool, pick->turn}];
    columns.push_back(pick->column);
    values.push_back(value);
  }
  return std::ranges::all_of(turns, [this](const auto& turn) {
    const auto& [columns, values] = turn.second;
    const auto [projection, is_new] = projections_.try_emplace({turn.first.first, columns});
    for (const Row& row : std::views::keys(turn.first.first->rows)) {
      if (!is_new) break;
      projection->second.emplace(std::from_range,
                                 columns | std::views::transform([&](std::size_t i) { return row[i]; }));
    }
    return projection->second.contains(values);
  });
}

std::vector<Row> Pools::overdrawn(std::span<const Row> expected, std::span<const Row> actual,
                                  std::size_t column) const {
  std::map<Value, std::size_t> supply;
  std::map<std::pair<const Pool*, std::size_t>, std::set<std::int64_t>> turns;
  for (const Row& row : expected) {
    const Pick* pick = pick_of(row[column]);
    if (pick == nullptr) {
      ++supply[row[column]];
    } else if (!turns[{pick->pool, pick->column}].insert(pick->turn).second) {
      // A join has repeated one pick, so a value may rightly come more often than its pool holds it.
      return {};
    }
  }
  for (const auto& [pool, source] : std::views::keys(turns)) {
    for (const auto& [row, count] : pool->rows) supply[row[source]] += count;
  }
  std::vector<Row> excess;
  for (const Row& row : actual) {
    std::size_t& left = supply[row[column]];
    if (left == 0) {
      excess.push_back(row);
    } else {
      --left;
    }
  }
  return excess;
}

}  // namespace reweave::props
