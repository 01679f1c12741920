#include "props/generate/generate.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "props/generate/context.h"

namespace reweave::props {
namespace {

std::uint32_t draw_dop(Choices& choices, const Features& features) {
  if (features.has(Feature::many_threads)) {
    return static_cast<std::uint32_t>(choices.chance(15) ? choices.between(17, 64) : choices.between(7, 16));
  }
  return choices.pick({2U, 2U, 2U, 2U, 2U, 3U, 3U, 3U, 3U, 3U, 4U, 4U, 4U, 5U, 6U, 1U});
}

/// Small sizes are what make a few rows fill many pages and packets.
std::vector<std::string> draw_settings(Choices& choices, Features& features, std::uint32_t dop) {
  std::vector<std::string> settings{std::format("dop={}", dop)};
  const auto set = [&](std::string_view name, const auto& value) {
    settings.push_back(std::format("{}={}", name, value));
  };
  const int scale = features.has(Feature::large_tables) ? choices.pick({1, 3, 8}) : 1;
  set("page_rows", scale * choices.pick({1, 1, 2, 2, 3, 4, 4, 8, 64}));
  set("batch_rows", scale * choices.pick({1, 2, 2, 3, 4, 8, 16, 64}));
  set("packet_rows", scale * choices.pick({1, 1, 1, 2, 2, 3, 4, 8, 32}));
  set("exchange_packets", choices.pick({1, 1, 1, 1, 2, 2, 3, 12}));
  set("grant_pages", choices.pick({1, 1, 2, 3, 4, 16}));
  set("force_parallel", choices.chance(3) ? "off" : "on");
  if (choices.chance(25)) set("few_outer_rows", "off");
  if (choices.chance(30)) set("broadcast_rows", choices.pick({1, 8}));
  if (features.use(Feature::little_memory, 100))
    set("memory_limit", choices.pick({"64KB", "16KB", "4KB", "2KB", "1KB"}));
  return settings;
}

/// Partitions the tables alike on their keys, so that their joins are collocated.
void add_partitions(Choices& choices, const Domain& domain, const GeneratedTables& tables,
                    std::vector<std::string>& settings) {
  std::vector<std::string> boundaries;
  std::size_t rank = 0;
  choices.repeat(SpanKind::item, {.min = 1, .max = 6, .percent = 65}, [&] {
    boundaries.push_back(std::to_string(domain.key(rank += 1 + choices.below(1 + (domain.size() / 3)))));
  });
  for (const Relation& table : tables.relations) {
    if (!is_numeric(table.columns[0].kind) || choices.chance(10)) continue;
    settings.push_back(std::format("partition={}.k:{:s}", table.sql, std::views::join_with(boundaries, ',')));
  }
}

int affordable_nesting(const std::vector<Table>& tables) {
  std::size_t rows = 0;
  for (const Table& table : tables) rows = std::max(rows, table.rows.size());
  if (rows > 45) return 1;
  return rows > 16 ? 2 : 3;
}

std::string draw_hints(Choices& choices) {
  std::vector<std::string> hints;
  if (choices.chance(60)) hints.emplace_back(choices.pick({"HASH JOIN", "MERGE JOIN", "LOOP JOIN"}));
  if (choices.chance(35)) hints.emplace_back(choices.pick({"HASH GROUP", "ORDER GROUP"}));
  if (choices.chance(25)) hints.emplace_back("FORCE ORDER");
  if (choices.chance(15)) hints.push_back(std::format("MAXDOP {}", choices.pick({2, 3, 4, 8, 1})));
  if (choices.chance(15)) hints.emplace_back(choices.pick({"QUERYTRACEON 8649", "QUERYTRACEON 2329"}));
  return hints.empty() ? "" : std::format(" OPTION ({:n:})", hints);
}

}  // namespace

Case generate_case(Choices& choices, const GenerateOptions& options) {
  Features features = choices.spanned(SpanKind::features, [&] { return Features(choices, options.focus); });
  const std::uint32_t dop = draw_dop(choices, features);
  Case generated;
  generated.settings = choices.spanned(SpanKind::settings, [&] { return draw_settings(choices, features, dop); });
  const Domain domain(choices, features, options, dop);
  GeneratedTables tables = generate_tables(choices, features, domain);
  if (features.has(Feature::partitions)) add_partitions(choices, domain, tables, generated.settings);

  QueryContext context{.choices = choices,
                       .features = features,
                       .domain = domain,
                       .tables = tables,
                       .levels_left = affordable_nesting(tables.tables)};
  generated.sql = generate_query(context, {.outermost = true}).sql;
  if (!context.with_clause.empty()) {
    generated.sql = std::format("WITH {:n:} {}", context.with_clause, generated.sql);
  }
  if (features.has(Feature::hints)) generated.sql += draw_hints(choices);
  generated.database = {std::move(tables.tables), std::move(context.views)};
  return generated;
}

}  // namespace reweave::props
