#include "props/oracle/contract/survey.h"

#include <format>
#include <ranges>

#include "props/oracle/contract/reach.h"

namespace reweave::props {
namespace {

/// The site's freedom for one spot or column.
Freedom freedom_at(const Site& site, std::size_t spot) {
  Freedom freedom = site.freedom;
  if (freedom.cause.clause.empty()) freedom.cause.clause = text_of(site.spots[spot]);
  return freedom;
}

void open_everywhere(const Select& select, Site& site) {
  const std::size_t listed = select.cores.front().has_star() ? 1 : select.cores.front().items.size();
  const std::size_t count =
      site.stage == Site::Stage::expression ? site.spots.size() : std::max<std::size_t>(listed, 1);
  for (std::size_t i = 0; i < count; ++i) site.open[i] = freedom_at(site, i);
}

}  // namespace

Survey::Survey(Connection connection, const std::string& sql)
    : connection_(std::move(connection)),
      sql_(list_grouped_stars(connection_, sql)),
      tokens_(tokenize(sql_)),
      selects_(outline_all(tokens_)) {}

std::map<std::size_t, Pools::Variety> Survey::watch(const Select& select, Bindings& bindings,
                                                    const Witness& witness) const {
  const Select& query = selects_.front();
  const auto with_witness = [&](const Bindings& known) {
    const std::string test =
        std::format("SELECT reweave_note(reweave_value) AS reweave_seen FROM ({})", witness(known));
    if (&select == &query) return std::format("{} {}", text_of(query.with), test);
    // Side by side, neither sees the other's names.
    // The OFFSET keeps SQLite from merging the test into the enclosing query, which might then skip it.
    return replaced(
        query.whole, select.body,
        std::format(
            "SELECT reweave_body.* FROM ({}) CROSS JOIN ({}) AS reweave_body WHERE reweave_seen LIMIT -1 OFFSET 0",
            test, text_of(select.body)));
  };
  bindings.width = std::max<std::size_t>(select.cores.front().items.size(), 1);
  Pools pools;
  pools.lend(connection_, [&] {
    for (Statement statement = prepare_variation(connection_, bindings, with_witness); statement.step();) {
    }
  });
  return std::move(pools.noted);
}

bool Survey::has_pools(const Select& select, const Witness& witness) const try {
  Bindings bindings;
  return !watch(select, bindings, witness).empty();
} catch (const SqliteError&) {
  return true;
}

void Survey::probe(const Select& select, Site& site) const try {
  const bool is_one_value = site.stage == Site::Stage::expression && site.spots.size() == 1;
  for (auto& [column, variety] : watch(select, site.bindings, site.witness)) {
    const std::size_t spot = is_one_value ? 0 : column;
    if (site.stage == Site::Stage::expression && spot >= site.spots.size()) continue;
    Freedom& freedom = site.open[spot] = freedom_at(site, spot);
    if (freedom.kind != Freedom::Kind::respelled) continue;
    freedom.spellings = std::move(variety.values);
    if (!variety.is_only_spelling) freedom.kind = Freedom::Kind::unknown;
  }
} catch (const SqliteError& error) {
  site.freedom.kind = Freedom::Kind::unknown;
  site.freedom.cause.reason = std::format("could not rule out ({}) that {}", error.what(), site.freedom.cause.reason);
  open_everywhere(select, site);
}

Contract Survey::probe_sites() {
  for (const Select& select : selects_) {
    for (Site& site : list_sites(select)) probe(select, probed_.emplace_back(std::move(site)));
  }
  return follow(probed_);
}

Contract Survey::assume_open() const {
  std::vector<Site> sites;
  std::optional<Freedom> any_spelling;
  auto probed = probed_.begin();
  for (const Select& select : selects_) {
    for (Site& site : list_sites(select)) {
      if (site.freedom.kind == Freedom::Kind::respelled) {
        any_spelling = freedom_at(site, 0);
        sites.push_back(*probed);
      } else {
        open_everywhere(select, sites.emplace_back(std::move(site)));
      }
      ++probed;
    }
  }
  Contract contract = follow(sites);
  for (Freedom& freedom : contract.columns) {
    if (any_spelling && freedom.kind <= Freedom::Kind::respelled) freedom = *any_spelling;
  }
  return contract;
}

Contract Survey::follow(std::span<const Site> sites) const {
  return follow_sites(selects_, sites, connection_.prepare(sql_).column_names());
}

std::string Survey::with_picks() const {
  std::vector<Edit> edits;
  for (const Site& site : probed_) {
    if (site.freedom.kind != Freedom::Kind::picked || site.open.empty()) continue;
    if (site.stage != Site::Stage::expression) {
      edits.push_back({site.spots[0], site.with_picks(site, 0)});
      continue;
    }
    // Only a whole item can pass a placeholder on.
    for (const Select& select : selects_) {
      for (const SelectItem& item : select.cores | std::views::transform(&Core::items) | std::views::join) {
        for (const std::size_t spot : std::views::keys(site.open)) {
          const Tokens expression = unwrapped(item.expression);
          if (expression.data() != site.spots[spot].data() || expression.size() != site.spots[spot].size()) continue;
          edits.push_back({item.whole, std::format("{} AS {}", site.with_picks(site, spot), quote_name(item.name()))});
        }
      }
    }
  }
  return edited(tokens_, std::move(edits));
}

}  // namespace reweave::props
