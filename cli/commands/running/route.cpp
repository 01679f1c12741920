#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/commands/query_options.h"
#include "cli/frame/terminal.h"
#include "cli/frame/text_table.h"
#include "engine/data/collation.h"
#include "engine/data/hash.h"
#include "props/trace/rows.h"
#include "props/trace/value_json.h"

namespace reweave::cli {
namespace {

template <typename Number>
std::optional<Number> as_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// It points into `typed`.
engine::Datum key_of(std::string_view typed) {
  if (engine::same_name(typed, "NULL")) return {};
  if (const auto integer = as_number<std::int64_t>(typed)) return engine::Datum::of_integer(*integer);
  if (const auto real = as_number<double>(typed); real && std::isfinite(*real)) return engine::Datum::of_real(*real);
  const bool quoted = typed.size() >= 2 && typed.starts_with('\'') && typed.ends_with('\'');
  return engine::Datum::of_text(quoted ? typed.substr(1, typed.size() - 2) : typed);
}

class RouteCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"route",
            "Print the thread that each key hashes to",
            {"reweave route --dop 4 13 14 15 16", "reweave route --dop 3 -- -1 2.5 Oslo \"'42'\" NULL"}};
  }

  std::vector<Option> options() override {
    return {{"KEY", "", &keys_, "A number, NULL, or else text; text in single quotes is never a number", true},
            {"--dop", "N", &dop_, "The count of consumers, from 1 to 64", true},
            {"--nocase", "", &nocase_, "Hash text as COLLATE NOCASE does"},
            {"--json", "", &json_, "One JSON object a key: key, thread"}};
  }

  ExitStatus run() override {
    engine::Settings settings;
    settings.set("dop=" + dop_);
    TextTable table({{"key"}, {"thread", TextTable::Align::right}});
    for (const std::string& typed : keys_) {
      const engine::Datum key = key_of(typed);
      const std::uint64_t hash = hash_datum(key, nocase_ ? engine::Collation::nocase : engine::Collation::binary);
      const std::uint32_t thread = engine::thread_of_hash(hash, settings.dop);
      if (json_) print_json({{"key", props::json_of(props::to_value(key))}, {"thread", thread}});
      table.add_row({printable(to_sql(key)), std::to_string(thread)});
    }
    if (!json_) table.print();
    return ExitStatus::passed;
  }

 private:
  std::vector<std::string> keys_;
  std::string dop_;
  bool nocase_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_route_command() { return std::make_unique<RouteCommand>(); }

}  // namespace reweave::cli
