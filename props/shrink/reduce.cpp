#include "props/shrink/reduce.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <set>

#include "props/oracle/oracle.h"
#include "props/oracle/rewrite.h"
#include "props/shrink/query_cuts.h"

namespace reweave::props {
namespace {

template <class Element>
void erase_range(std::vector<Element>& list, std::size_t begin, std::size_t count = 1) {
  const auto at = [&](std::size_t index) {
    return list.begin() + static_cast<std::ptrdiff_t>(std::min(index, list.size()));
  };
  list.erase(at(begin), at(begin + count));
}

void erase_column(Table& table, std::size_t column) {
  const std::string name = table.columns[column].name;
  erase_range(table.columns, column);
  for (Row& row : table.rows) erase_range(row, column);
  std::erase_if(table.indexes, [&](const Index& index) {
    return std::any_of(index.keys.begin(), index.keys.end(), [&](const IndexKey& key) { return key.column == name; });
  });
}

void shorten_values(Table& table) {
  constexpr std::size_t kept_bytes = 24;
  for (Row& row : table.rows) {
    for (Value& value : row) {
      auto* text = std::get_if<std::string>(&value);
      if (text == nullptr || text->size() <= kept_bytes) continue;
      std::size_t start = text->size() - kept_bytes;
      while (start < text->size() && ((*text)[start] & 0xC0) == 0x80) ++start;
      text->erase(0, start);
    }
  }
}

std::string_view name_in(std::string_view assignment) { return assignment.substr(0, assignment.find('=')); }

/// 0 if the value is not a count.
std::uint32_t count_in(std::string_view assignment) {
  std::uint32_t value = 0;
  const std::size_t start = std::min(name_in(assignment).size() + 1, assignment.size());
  std::from_chars(assignment.begin() + start, assignment.end(), value);
  return value;
}

enum class Sampling { first_rows, even_steps };

template <class Element>
void keep_sample(std::vector<Element>& list, std::size_t factor, Sampling sampling) {
  const std::size_t kept = (list.size() + factor - 1) / factor;
  for (std::size_t i = 1; i < kept && sampling == Sampling::even_steps; ++i) list[i] = std::move(list[i * factor]);
  list.resize(kept);
}

/// Keeps a part of every table, and of every setting that counts rows, which leaves as many pages and packets
/// and the same plans to choose from.
void scale_down(Case& whole, std::uint32_t factor, Sampling sampling) {
  for (Table& table : whole.database.tables) {
    keep_sample(table.rows, factor, sampling);
    keep_sample(table.rowids, factor, sampling);
  }
  for (std::string& assignment : whole.settings) {
    const std::uint32_t size = count_in(assignment);
    if (size == 0 || !name_in(assignment).ends_with("_rows")) continue;
    assignment = std::string(name_in(assignment)) + '=' + std::to_string(std::max(size / factor, 1U));
  }
}

/// Smaller values for a setting. Small sizes are simpler, and let fewer rows do the same.
std::vector<std::string> smaller_assignments(std::string_view assignment) {
  const std::string_view name = name_in(assignment);
  const bool is_size = name == "dop" || name == "grant_pages" || name.ends_with("_packets") ||
                       (name.ends_with("_rows") && name != "broadcast_rows");
  const std::uint32_t value = is_size ? count_in(assignment) : 0;
  std::vector<std::string> smaller;
  for (const std::uint32_t less : std::set<std::uint32_t>{1, 2, 3, value / 2, value <= 64 ? value - 1 : 1}) {
    if (less > 0 && less < value) smaller.push_back(std::string(name) + '=' + std::to_string(less));
  }
  return smaller;
}

class Reduction {
 public:
  Reduction(Candidate failing, const Reducer& reducer) : best_(std::move(failing)), reducer_(reducer) {}

  Candidate run() && {
    cut_scale();
    for (bool progressed = true; progressed && reducer_.proceed();) {
      const Candidate before = best_;
      // Fewer rows make every later attempt cheaper, but single rows are best cut once the rest is simple.
      for (std::size_t table = 0; table < tables().size(); ++table) cut_rows(table, 8);
      cut_query();
      cut_schema();
      cut_decisions();
      cut_settings();
      for (std::size_t table = 0; table < tables().size(); ++table) cut_rows(table, 1);
      progressed = best_ != before;
    }
    return std::move(best_);
  }

 private:
  const std::vector<Table>& tables() const { return best_.spelled_out.database.tables; }

  template <class Edit>
  bool attempt(Edit edit) {
    if (!reducer_.proceed()) return false;
    Candidate candidate = best_;
    edit(candidate);
    if (candidate == best_ || !reducer_.fails(candidate)) return false;
    best_ = std::move(candidate);
    return true;
  }

  template <class Edit>
  bool attempt_on_table(std::size_t table, Edit edit) {
    return attempt([&](Candidate& candidate) { edit(candidate.spelled_out.database.tables[table]); });
  }

  /// Tries to remove ever shorter runs of a list, down to `shortest`. `remove(begin, count)` says whether it could.
  template <class Element, class Remove>
  void cut_runs(const std::vector<Element>& list, std::size_t shortest, Remove remove) {
    std::size_t size = list.size();
    for (std::size_t count = std::bit_ceil(size); count >= shortest; count /= 2) {
      for (std::size_t begin = 0; begin < size && reducer_.proceed();) {
        if (remove(begin, count)) {
          size -= std::min(count, size - begin);
        } else {
          begin += count;
        }
      }
    }
  }

  /// A failure that needs full packets is lost if only the rows are cut, and each attempt at a large case is slow.
  void cut_scale() {
    constexpr std::size_t few_rows = 500;
    for (const std::uint32_t factor : {64U, 8U, 2U}) {
      const auto scales = [&](Sampling sampling) {
        return count_rows(best_.spelled_out.database) > few_rows &&
               attempt([&](Candidate& cut) { scale_down(cut.spelled_out, factor, sampling); });
      };
      while (scales(Sampling::first_rows) || scales(Sampling::even_steps)) {
      }
    }
  }

  void cut_rows(std::size_t table, std::size_t shortest) {
    cut_runs(tables()[table].rows, shortest, [&](std::size_t begin, std::size_t count) {
      return attempt_on_table(table, [&](Table& cut) {
        erase_range(cut.rows, begin, count);
        erase_range(cut.rowids, begin, count);
      });
    });
  }

  void cut_decisions() {
    cut_runs(best_.decisions, 1, [&](std::size_t begin, std::size_t count) {
      return attempt([&](Candidate& cut) { erase_range(cut.decisions, begin, count); });
    });
  }

  void cut_query() {
    const Case& best = best_.spelled_out;
    if (best.sql.empty()) return;
    if (!best.database.views.empty()) {
      attempt([](Candidate& cut) {
        cut.spelled_out.sql = inline_views(Connection(cut.spelled_out.database), cut.spelled_out.sql);
        cut.spelled_out.database.views.clear();
      });
    }
    // Most cuts leave no valid query, which the schema alone is enough to tell.
    const Connection schema = Connection::from_script(schema_script(best.database));
    const auto is_valid = [&](const std::string& sql) {
      try {
        return schema.prepare(without_hints(sql)).is_query();
      } catch (const SqliteError&) {
        return false;
      }
    };
    for (bool shortened = true; shortened;) {
      const std::vector<std::string> queries = shorter_queries(best.sql);
      shortened = std::any_of(queries.begin(), queries.end(), [&](const std::string& sql) {
        return is_valid(sql) && attempt([&](Candidate& cut) { cut.spelled_out.sql = sql; });
      });
    }
  }

  void cut_schema() {
    for (std::size_t table = tables().size(); table-- > 0;) {
      if (attempt([&](Candidate& cut) { erase_range(cut.spelled_out.database.tables, table); })) continue;
      for (std::size_t index = tables()[table].indexes.size(); index-- > 0;) {
        attempt_on_table(table, [&](Table& cut) {
          if (cut.indexes[index].kind == Index::Kind::primary_key) cut.without_rowid = false;
          erase_range(cut.indexes, index);
        });
      }
      for (std::size_t column = tables()[table].columns.size(); column-- > 0;) {
        if (attempt_on_table(table, [&](Table& cut) { erase_column(cut, column); })) continue;
        attempt_on_table(
            table, [&](Table& cut) { cut.columns[column] = {cut.columns[column].name, cut.columns[column].type}; });
      }
      attempt_on_table(table, [](Table& cut) { cut.rowids.clear(); });
      attempt_on_table(table, shorten_values);
    }
  }

  void cut_settings() {
    for (std::size_t i = best_.spelled_out.settings.size(); i-- > 0;) {
      const std::string assignment = best_.spelled_out.settings[i];
      if (assignment.starts_with("partition=") || assignment.starts_with("memory_limit=")) {
        attempt([&](Candidate& cut) { erase_range(cut.spelled_out.settings, i); });
      }
      for (const std::string& smaller : smaller_assignments(assignment)) {
        if (attempt([&](Candidate& cut) { cut.spelled_out.settings[i] = smaller; })) break;
      }
    }
  }

  Candidate best_;
  const Reducer& reducer_;
};

}  // namespace

Candidate reduce(Candidate failing, const Reducer& reducer) { return Reduction(std::move(failing), reducer).run(); }

}  // namespace reweave::props
