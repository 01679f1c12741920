#include "props/oracle/comparison.h"

#include <format>

namespace reweave::props {
namespace {

/// Keeps a very wide row or clause to one readable line.
std::string abridged(std::string text) {
  std::size_t end = 200;
  if (text.size() <= end) return text;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return text.substr(0, end) + "...";
}

template <class Entry, class Format>
std::string list_some(std::string_view label, const std::vector<Entry>& entries, std::size_t max_rows, Format format) {
  std::string lines;
  for (std::size_t i = 0; i < entries.size() && i < max_rows; ++i) {
    lines += std::format("\n  {:<10}  {}", label, format(entries[i]));
  }
  if (entries.size() > max_rows) lines += std::format("\n  {:<10}  and {} more", label, entries.size() - max_rows);
  return lines;
}

}  // namespace

std::string describe(const Mismatch& mismatch, std::size_t max_rows) {
  const auto show = [](const Row& row) { return abridged(to_sql(row)); };
  const auto show_place = [&](const MisorderedRow& row) {
    return std::format("row {} is {}, where {} has {}", row.position + 1, show(row.actual), mismatch.reference(),
                       show(row.expected));
  };
  return std::format("{} row{}, where {} has {}", mismatch.actual_count, mismatch.actual_count == 1 ? "" : "s",
                     mismatch.reference(), mismatch.expected_count) +
         list_some("missing", mismatch.missing, max_rows, show) +
         list_some("unexpected", mismatch.unexpected, max_rows, show) +
         list_some("misordered", mismatch.misordered, max_rows, show_place);
}

std::string describe(const Inconclusive& inconclusive) {
  constexpr std::array open_questions{"whether the rows are the serial plan's, though they are SQLite's",
                                      "whether the rows are SQLite's, though they are the serial plan's",
                                      "whether the rows are the serial plan's or SQLite's"};
  return std::format("cannot tell {}: {}{}{}", open_questions.at(std::to_underlying(inconclusive.question)),
                     inconclusive.reason, inconclusive.clause.empty() ? "" : ": ", abridged(inconclusive.clause));
}

std::string heading_of(const Inconclusive& inconclusive) {
  std::string reason = inconclusive.reason;
  const std::size_t open = reason.find(" (");
  if (const std::size_t close = reason.rfind(')'); open < close && close < reason.size())
    reason.erase(open, close + 1 - open);
  return std::format("{}: {}", name_of(inconclusive.question), reason);
}

}  // namespace reweave::props
