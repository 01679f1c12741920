#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace reweave::engine {

struct ScriptStatement {
  /// From its first token to its last, without the semicolon.
  std::string_view sql;
  /// Of `sql` within the script.
  std::size_t offset = 0;
};

/// The statements of a file of queries, which must outlive them. Empty statements are left out, and so is T-SQL's GO
/// after a semicolon. Never fails: whatever is wrong with a statement is found when it is parsed.
std::vector<ScriptStatement> split_statements(std::string_view script);

/// `message` about byte `offset` of `text`, for a person:
///
///     line 1, column 8: no such column: nme
///       SELECT nme FROM artist
///              ^
std::string describe_at(std::string_view text, std::size_t offset, std::string_view message);

}  // namespace reweave::engine
