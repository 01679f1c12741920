#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "props/oracle/answer.h"
#include "props/oracle/latitude/openness.h"

namespace reweave::props {

/// SQLite, asked again in a way that avoids its own bugs: by `with_detours`, and if the tables are small, on a copy of
/// them with no indexes and no optimiser. It sets step limits of its own, so none may be in force on the connection.
class SecondOpinion {
 public:
  /// Nothing if SQLite fails or is slow, or if it could only repeat its first answer. The views of `sql` must be
  /// spelled out.
  static std::optional<SecondOpinion> ask(const Connection& connection, const std::string& sql,
                                          const std::vector<std::string>& columns, std::size_t max_rows);

  const Answer& answer() const { return answer_; }

  /// A bug that loses rows also hides the choices among them. This looks for those again.
  Openness openness() const;

 private:
  SecondOpinion(Connection tables, std::string sql, Answer answer)
      : tables_(std::move(tables)), sql_(std::move(sql)), answer_(std::move(answer)) {}

  Connection tables_;
  std::string sql_;
  Answer answer_;
};

}  // namespace reweave::props
