#include "engine/showplan/labels.h"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <format>
#include <vector>

#include "engine/plan/describe.h"

namespace reweave::engine {
namespace {

namespace utf = boost::locale::utf;

/// What XML 1.0 allows, less the control characters that it merely discourages.
bool is_displayable(utf::code_point character) {
  if (character < 0x20) return character == '\t' || character == '\n' || character == '\r';
  if (character >= 0x7f && character < 0xa0) return false;
  return utf::is_valid_codepoint(character) && character != 0xfffe && character != 0xffff;
}

}  // namespace

std::string displayable(std::string_view text, std::size_t max_characters) {
  std::string result;
  auto next = text.begin();
  for (std::size_t count = 0; next != text.end() && count < max_characters; ++count) {
    auto end = next;
    if (is_displayable(utf::utf_traits<char>::decode(end, text.end()))) {
      result.append(next, end);
      next = end;
    } else {
      result += std::format("\\x{:02x}", static_cast<unsigned char>(*next++));
    }
  }
  return next == text.end() ? result : result + "…";
}

std::string branch_label(const PreparedPlan& prepared, BranchId branch) {
  if (branch == 0) return to_string(thread_zero);
  const std::uint32_t threads = prepared.tasks_of(branch).size;
  return std::format("branch {}, {} thread{}", branch, threads, threads == 1 ? "" : "s");
}

std::string routing_label(const Exchange& exchange) {
  std::vector<std::string> parts;
  if (exchange.kind != ExchangeKind::gather) {
    parts.emplace_back(name_of(exchange.routing));
    std::ranges::replace(parts.back(), '_', ' ');
  }
  if (!exchange.order.empty()) parts.emplace_back("merging");
  return std::format("{:n:}", parts);
}

}  // namespace reweave::engine
