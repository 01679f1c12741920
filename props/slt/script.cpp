#include "props/slt/script.h"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <format>
#include <stdexcept>

#include "props/io/files.h"

namespace reweave::props::slt {
namespace {

class ScriptReader {
 public:
  ScriptReader(std::string_view text, std::string_view origin)
      : rest_(without_byte_order_mark(text)), origin_(origin) {}

  Script read() {
    while (advance()) {
      if (!at_blank()) read_record();
    }
    return std::move(script_);
  }

 private:
  /// Moves to the next line that is not a comment. At the end, the line is empty.
  bool advance() {
    do {
      if (rest_.empty()) {
        line_ = {};
        return false;
      }
      line_ = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
      if (line_.ends_with('\r')) line_.remove_suffix(1);
      ++line_number_;
    } while (line_.starts_with('#'));
    return true;
  }

  bool at_blank() const { return line_.find_first_not_of(" \t") == std::string_view::npos; }

  /// At least four, of which the missing ones are empty.
  std::vector<std::string> words() const {
    std::vector<std::string> words;
    boost::split(words, line_.substr(0, line_.find('#')), boost::is_any_of(" \t"));
    std::erase(words, "");
    words.resize(std::max<std::size_t>(words.size(), 4));
    return words;
  }

  void read_record() {
    bool applies = !halted_;
    std::vector<std::string> head = words();
    for (; head[0] == "skipif" || head[0] == "onlyif"; head = words()) {
      applies &= (head[1] == "sqlite") == (head[0] == "onlyif");
      advance();
    }
    if (!applies) {
      if (head[0] == "query") ++script_.skipped_queries;
      while (!at_blank()) advance();
    } else if (head[0] == "statement") {
      read_statement(head[1]);
    } else if (head[0] == "query") {
      read_query(head);
    } else if (head[0] == "halt") {
      halted_ = true;
    } else if (head[0] != "hash-threshold") {  // Each result shows by itself whether it is hashed.
      fail("expected statement, query, skipif, onlyif, hash-threshold or halt");
    }
  }

  void read_statement(std::string_view outcome) {
    if (outcome != "ok" && outcome != "error") fail("expected \"statement ok\" or \"statement error\"");
    const std::size_t line = line_number_;
    script_.records.push_back({line, read_sql(), StatementRecord{outcome == "error"}});
  }

  void read_query(const std::vector<std::string>& head) {
    if (head[1].empty() || head[1].find_first_not_of("IRT") != std::string::npos) {
      fail("a query needs the letter I, R or T for each column");
    }
    QueryRecord query{.types = head[1], .sort = sort_mode(head[2]), .label = head[3]};
    const std::size_t line = line_number_;
    std::string sql = read_sql();
    // A value may be all spaces, so only an empty line ends the results.
    if (!at_blank()) {
      while (advance() && !line_.empty()) query.expected.emplace_back(line_);
    }
    script_.records.push_back({line, std::move(sql), std::move(query)});
  }

  SortMode sort_mode(std::string_view word) const {
    if (word == "rowsort") return SortMode::rows;
    if (word == "valuesort") return SortMode::values;
    if (word != "nosort" && !word.empty()) fail("expected nosort, rowsort or valuesort");
    return SortMode::none;
  }

  std::string read_sql() {
    std::string sql;
    while (advance() && !at_blank() && line_ != "----") sql.append(sql.empty() ? "" : "\n").append(line_);
    if (sql.empty()) fail("expected SQL");
    return sql;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw std::runtime_error(std::format("{}, line {}: not sqllogictest: {}", origin_, line_number_, cause));
  }

  std::string_view rest_;
  std::string_view origin_;
  std::string_view line_;
  std::size_t line_number_ = 0;
  bool halted_ = false;
  Script script_;
};

}  // namespace

Script parse_script(std::string_view text, std::string_view origin) { return ScriptReader(text, origin).read(); }

}  // namespace reweave::props::slt
