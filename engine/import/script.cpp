#include "engine/import/script.h"

#include <algorithm>
#include <cctype>
#include <format>
#include <ranges>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/import/sandbox.h"

namespace reweave::engine {
namespace {

/// What follows the first `end` at or after `from`, or nothing.
std::string_view after_next(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return text.substr(at == std::string_view::npos ? text.size() : at + end.size());
}

std::string from_utf16(std::string_view marked, const std::string& origin) {
  const SqliteConnection connection = SqliteConnection::in_memory(origin);
  sqlite3_stmt* prepared = nullptr;
  sqlite3_prepare_v2(connection.handle(), "SELECT ?", -1, &prepared, nullptr);
  const StatementHandle echo(prepared, sqlite3_finalize);
  if (sqlite3_bind_text64(prepared, 1, marked.data(), marked.size() / 2 * 2, SQLITE_STATIC, SQLITE_UTF16) !=
          SQLITE_OK ||
      sqlite3_step(prepared) != SQLITE_ROW) {
    connection.fail();
  }
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(prepared, 0));
  return {text, static_cast<std::size_t>(sqlite3_column_bytes(prepared, 0))};
}

bool starts_quoted(std::string_view sql) { return std::string_view("'\"`[").contains(sql[0]); }

std::string_view after_quoted(std::string_view sql) {
  return after_next(sql, sql[0] == '[' ? "]" : sql.substr(0, 1), 1);
}

/// `sql` without the spaces and comments at its start.
std::string_view skip_blanks(std::string_view sql) {
  while (true) {
    sql.remove_prefix(std::min(sql.find_first_not_of(" \t\r\n\f"), sql.size()));
    if (!sql.starts_with("--") && !sql.starts_with("/*")) return sql;
    sql = after_next(sql, sql.starts_with("--") ? "\n" : "*/", 2);
  }
}

/// Makes each lone CR outside quotes an LF. Otherwise all that follows `--` would be taken for a comment.
/// A file that ends every line in CRLF loses those CRs within quotes too, as it does in the sqlite3 shell.
void mend_line_ends(std::string& sql) {
  bool has_crlf_outside_quotes = false;
  const auto mend = [&](std::size_t at) {
    if (sql[at] != '\r') return;
    has_crlf_outside_quotes |= sql[at + 1] == '\n';
    if (sql[at + 1] != '\n') sql[at] = '\n';
  };
  for (std::string_view rest = sql; !rest.empty();) {
    if (starts_quoted(rest)) {
      rest = after_quoted(rest);
    } else if (rest.starts_with("/*")) {
      rest = after_next(rest, "*/", 2);
    } else if (rest.starts_with("--")) {
      rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
    } else {
      mend(sql.size() - rest.size());
      rest.remove_prefix(1);
    }
  }
  const auto is_lone_lf = [](char before, char byte) { return byte == '\n' && before != '\r'; };
  if (has_crlf_outside_quotes && std::ranges::adjacent_find(sql, is_lone_lf) == sql.end()) {
    sql = sql | std::views::split(std::string_view("\r\n")) | std::views::join_with('\n') |
          std::ranges::to<std::string>();
  }
}

class ScriptRunner {
 public:
  ScriptRunner(Sandbox& sandbox, std::string text)
      : sandbox_(sandbox), connection_(sandbox.connection()), text_(std::move(text)) {}

  void run() const {
    for (std::string_view rest = skip_blanks(text_); !rest.empty(); rest = skip_blanks(rest)) {
      if (rest.starts_with('.')) refuse(rest.data(), "a command of the sqlite3 shell is not SQL");
      sqlite3_stmt* prepared = nullptr;
      const char* tail = nullptr;
      if (sqlite3_prepare_v2(connection_.handle(), rest.data(), -1, &prepared, &tail) != SQLITE_OK) {
        fail(rest.data() + std::max(sqlite3_error_offset(connection_.handle()), 0));
      }
      const StatementHandle statement(prepared, sqlite3_finalize);
      const std::string_view sql(rest.data(), tail);
      if (statement && has_effect(prepared, sql) && !sandbox_.run(prepared)) fail(sql.data());
      rest.remove_prefix(sql.size());
    }
  }

 private:
  /// No one would see the rows of a query. A pragma may return rows and still do something.
  static bool has_effect(sqlite3_stmt* statement, std::string_view sql) {
    constexpr std::string_view pragma = "pragma";
    const bool is_query = sqlite3_stmt_readonly(statement) != 0 && sqlite3_column_count(statement) > 0;
    return !is_query || same_name(sql.substr(0, pragma.size()), pragma);
  }

  std::string place_of(const char* position) const {
    return std::format("{}: line {}", connection_.origin(), std::count(text_.data(), position, '\n') + 1);
  }

  [[noreturn]] void refuse(const char* position, std::string_view cause) const {
    throw Error(ErrorKind::bad_input, std::format("{}: {}", place_of(position), cause));
  }

  [[noreturn]] void fail(const char* position) const {
    const int code = sqlite3_errcode(connection_.handle());
    if (code == SQLITE_AUTH) refuse(position, "a script may not attach or write files");
    if (code == SQLITE_FULL) refuse(position, "a script may make at most 4 GiB of data; use a database file");
    connection_.fail(place_of(position));
  }

  Sandbox& sandbox_;
  const SqliteConnection& connection_;
  std::string text_;
};

}  // namespace

std::string decode_sql(std::string_view bytes, const std::string& origin) {
  constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
  if (bytes.starts_with(utf8_mark)) bytes.remove_prefix(utf8_mark.size());
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  std::string text = is_utf16 ? from_utf16(bytes, origin) : std::string(bytes);
  if (text.contains('\r')) mend_line_ends(text);
  return text;
}

SqliteConnection run_script(std::string_view script, std::string origin) {
  std::string text = decode_sql(script, origin);
  if (text.contains('\0')) {
    throw Error(ErrorKind::bad_input, origin +
                                          ": neither a SQLite database nor a SQL script: it holds a NUL byte, so it "
                                          "may be compressed, encrypted or damaged");
  }
  Sandbox sandbox(std::move(origin));
  ScriptRunner(sandbox, std::move(text)).run();
  return sandbox.committed_copy();
}

std::string_view select_of_view(std::string_view create_view) {
  const auto is_in_word = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '$' || byte >= 0x80;
  };
  // AS is reserved, so the first one outside quotes is the one.
  for (std::string_view rest = skip_blanks(create_view); !rest.empty(); rest = skip_blanks(rest)) {
    if (starts_quoted(rest)) {
      rest = after_quoted(rest);
      continue;
    }
    const std::string_view word(rest.begin(), std::find_if_not(rest.begin(), rest.end(), is_in_word));
    rest.remove_prefix(std::max<std::size_t>(word.size(), 1));
    if (same_name(word, "as")) return skip_blanks(rest);
  }
  return {};
}

}  // namespace reweave::engine
