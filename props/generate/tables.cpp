#include "props/generate/tables.h"

#include <algorithm>
#include <format>
#include <limits>
#include <map>

namespace reweave::props {
namespace {

enum class Content {
  integers,
  reals,
  words,
  cased_words,
  numerics,
  respelled,
  digits,
  dates,
  anything,
  wide,
  extremes
};
enum class Spread { uniform, skewed, ascending, unique, constant };

struct ColumnRecipe {
  Content content = Content::integers;
  Spread spread = Spread::uniform;
  unsigned null_percent = 0;
  Kind kind = Kind::integer;
};

std::size_t scaled(std::size_t count, const Features& features) {
  if (features.has(Feature::tiny_tables)) return 1 + (count / 4);
  return features.has(Feature::large_tables) ? count * 6 : count;
}

Value extreme_value(Kind kind, Choices& dice) {
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  constexpr std::int64_t beyond_reals = (std::int64_t{1} << 53) + 1;
  if (kind == Kind::real) return dice.pick({0.0, 0x1p53, 0x1p63, -0x1p63, 1e300, -1e300, 0x1p-30, -1.5, 4294967296.0});
  if (kind == Kind::text)
    return std::string(dice.pick({"", " ", "it's", "é", "É", "日本語", "a%_", "\"", "a\nb", " 1"}));
  return dice.pick<std::int64_t>(
      {0, -1, most, -most - 1, most - 1, beyond_reals, beyond_reals - 1, 1LL << 32, -(1LL << 31)});
}

Value make_value(const ColumnRecipe& recipe, std::size_t rank, const Domain& domain, Choices& dice) {
  const std::int64_t key = domain.key(rank);
  const auto real = static_cast<double>(key);
  switch (recipe.content) {
    case Content::integers:
      break;
    case Content::reals:
      return real + dice.pick({0.0, 0.0, 0.0, 0.25, -0.5});
    case Content::words:
      return Domain::word(rank);
    case Content::cased_words: {
      std::string word = Domain::word(rank);
      if (dice.chance(40)) word[0] = static_cast<char>(word[0] - 'a' + 'A');
      return word;
    }
    case Content::numerics:
      return dice.chance(30) ? Value(real + 0.5) : Value(key);
    case Content::respelled:
      return dice.chance(50) ? Value(real) : Value(key);
    case Content::digits:
      return std::to_string(key);
    case Content::dates:
      return std::format("{}-{:02}-{:02}", 1999 + (rank % 3), 1 + (rank * 5 % 12), 1 + (rank * 9 % 28));
    case Content::anything:
      return dice.pick<Value>({key, real, Domain::word(rank), std::to_string(key), Blob{Domain::word(rank)}});
    case Content::wide:
      return std::string(dice.pick<std::size_t>({0, 11, 40, 300, 9'000, 70'000}), 'w') + Domain::word(rank);
    case Content::extremes:
      return extreme_value(recipe.kind, dice);
  }
  return key;
}

class TableMaker {
 public:
  TableMaker(Choices& choices, Features& features, const Domain& domain, std::string name)
      : choices_(choices), features_(features), domain_(domain), table_{std::move(name)} {}

  void add_to(GeneratedTables& generated) && {
    choices_.repeat(SpanKind::column, {.min = 1, .max = 5, .percent = 70}, [&] { add_column(); });
    if (features_.has(Feature::indexes)) {
      add_primary_key();
      choices_.repeat(SpanKind::index, {.max = 3, .percent = 50}, [&] { add_index(); });
    }
    if (choices_.chance(98)) choices_.repeat(SpanKind::rows, {.min = 1, .max = 5, .percent = 62}, [&] { add_rows(); });
    generated.relations.push_back(describe());
    generated.tables.push_back(std::move(table_));
  }

 private:
  Content draw_content(bool is_key) {
    const unsigned mixed = features_.has(Feature::mixed_types) ? 1 : 0;
    const unsigned other = is_key ? 0 : 1;
    const auto if_has = [&](Feature feature, unsigned weight) { return features_.has(feature) ? weight : 0; };
    return static_cast<Content>(
        choices_.weighted({is_key ? 16U : 10U, 3 * other + 5 * mixed, is_key ? 2U : 4U, if_has(Feature::collations, 10),
                           2 * mixed, 4 * mixed, mixed * other, if_has(Feature::functions, other), mixed * other,
                           if_has(Feature::wide_rows, 2 + 10 * other), if_has(Feature::extreme_values, 6)}));
  }

  Column declare(ColumnRecipe& recipe) {
    const auto as = [&](Kind kind, const char* type) {
      recipe.kind = kind;
      return Column{.type = type};
    };
    switch (recipe.content) {
      case Content::integers:
        return as(Kind::integer, choices_.pick({"INTEGER", "INT", "BIGINT"}));
      case Content::reals:
        return as(Kind::real, choices_.pick({"REAL", "DOUBLE"}));
      case Content::numerics:
        return as(Kind::number, choices_.pick({"NUMERIC", "DECIMAL(10,2)"}));
      case Content::respelled:
        return as(Kind::number, "");
      case Content::anything:
        return as(Kind::any, choices_.pick({"", "BLOB"}));
      case Content::extremes:
        return choices_.chance(55) ? as(Kind::integer, "INTEGER")
                                   : (choices_.chance(50) ? as(Kind::real, "REAL") : as(Kind::text, "TEXT"));
      default:
        return as(Kind::text, choices_.pick({"TEXT", "VARCHAR(20)"}));
    }
  }

  void add_column() {
    ColumnRecipe recipe{draw_content(recipes_.empty())};
    recipe.spread = static_cast<Spread>(choices_.weighted({10, 3, 3, 3, 1}));
    if (features_.use(Feature::nulls, 65)) recipe.null_percent = choices_.pick({10U, 10U, 10U, 25U, 25U, 70U});
    Column column = declare(recipe);
    column.name = std::string(1, "kabcd"[recipes_.size()]);
    if (recipe.content == Content::cased_words && choices_.chance(70)) column.collation = "NOCASE";
    column.not_null = recipe.null_percent == 0 && choices_.chance(30);
    recipes_.push_back(recipe);
    table_.columns.push_back(std::move(column));
  }

  void add_primary_key() {
    const std::size_t style = choices_.weighted({6, 3, 1});
    if (style == 0) return;
    if (recipes_[0].content != Content::integers || choices_.chance(60)) {
      recipes_.emplace_back();
      table_.columns.push_back({"id"});
    }
    const std::size_t key = table_.columns.back().name == "id" ? recipes_.size() - 1 : 0;
    recipes_[key] = {.spread = Spread::unique};
    Column& column = table_.columns[key];
    column.type = "INTEGER";
    column.integer_primary_key = style == 1;
    table_.without_rowid = style == 2;
    if (table_.without_rowid)
      table_.indexes.push_back({"", {{column.name, choices_.chance(30)}}, Index::Kind::primary_key});
  }

  void add_index() {
    Index index{std::format("{}_i{}", table_.name, table_.indexes.size())};
    choices_.repeat(SpanKind::item, {.min = 1, .max = 3, .percent = 40}, [&] {
      const std::size_t position = index.keys.empty() && !choices_.chance(45) ? 0 : choices_.below(recipes_.size());
      const std::string& name = table_.columns[position].name;
      if (std::any_of(index.keys.begin(), index.keys.end(), [&](const IndexKey& key) { return key.column == name; }))
        return;
      IndexKey key{name, choices_.chance(25)};
      if (features_.use(Feature::collations, 20)) key.collation = choices_.pick({"NOCASE", "BINARY"});
      const ColumnRecipe& recipe = recipes_[position];
      if (recipe.spread == Spread::unique && recipe.content == Content::integers) index.kind = Index::Kind::unique;
      index.keys.push_back(std::move(key));
    });
    table_.indexes.push_back(std::move(index));
  }

  /// A run of rows takes only a length and a seed from the stream, which leaves most of a fuzzer's bytes to the query.
  void add_rows() {
    const std::size_t count = scaled(choices_.pick<std::size_t>({1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14}), features_);
    Choices dice = Choices::from_seed(choices_.below(1 << 14));
    for (std::size_t i = 0; i < count; ++i) {
      Row row;
      for (const ColumnRecipe& recipe : recipes_) {
        const std::size_t rank = draw_rank(recipe.spread, i * domain_.size() / count, dice);
        row.push_back(dice.chance(recipe.null_percent) ? Value() : make_value(recipe, rank, domain_, dice));
      }
      table_.rows.push_back(std::move(row));
    }
  }

  std::size_t draw_rank(Spread spread, std::size_t ascending, Choices& dice) const {
    switch (spread) {
      case Spread::uniform:
        return dice.below(domain_.size());
      case Spread::skewed:
        return dice.chance(75) ? 1 : dice.below(domain_.size());
      case Spread::ascending:
        return ascending;
      case Spread::unique:
        return table_.rows.size();
      case Spread::constant:
        break;
    }
    return 1;
  }

  double collision_chance(std::size_t column) const {
    std::map<std::uint64_t, double> counts;
    for (const Row& row : table_.rows) ++counts[hash_of(any_spelling(row[column]))];
    double pairs = 0;
    for (const auto& [hash, count] : counts) pairs += count * count;
    return table_.rows.empty() ? 1 : pairs / static_cast<double>(table_.rows.size() * table_.rows.size());
  }

  Relation describe() const {
    Relation relation{table_.name, {}, static_cast<double>(table_.rows.size())};
    for (std::size_t i = 0; i < recipes_.size(); ++i) {
      const Content content = recipes_[i].content;
      relation.columns.push_back({.sql = table_.columns[i].name,
                                  .kind = recipes_[i].kind,
                                  .tame = content != Content::extremes && content != Content::wide,
                                  .ambiguous = content == Content::respelled || content == Content::anything ||
                                               !table_.columns[i].collation.empty(),
                                  .stored = true,
                                  .collision = collision_chance(i)});
    }
    return relation;
  }

  Choices& choices_;
  Features& features_;
  const Domain& domain_;
  Table table_;
  std::vector<ColumnRecipe> recipes_;
};

}  // namespace

Domain::Domain(Choices& choices, const Features& features, const GenerateOptions& options, std::uint32_t dop)
    : size_(scaled(choices.pick<std::size_t>({2, 3, 4, 5, 6, 8, 10, 14}), features)) {
  if (!features.has(Feature::colliding_keys) || !options.route) return;
  const std::uint32_t thread = options.route(0, dop);
  for (std::int64_t key = 0; colliding_keys_.size() < size_ && key < 20'000; ++key) {
    if (options.route(key, dop) == thread) colliding_keys_.push_back(key);
  }
}

std::int64_t Domain::key(std::size_t rank) const {
  if (rank < colliding_keys_.size()) return colliding_keys_[rank];
  return (colliding_keys_.empty() ? 0 : colliding_keys_.back()) + static_cast<std::int64_t>(rank);
}

std::string Domain::word(std::size_t rank) {
  constexpr std::string_view words[] = {"a", "ab", "b", "ba", "cab", "a long shared prefix", "a long shared prefix too",
                                        "z"};
  const std::size_t round = rank / std::size(words);
  return std::string(words[rank % std::size(words)]) + (round == 0 ? "" : std::to_string(round));
}

GeneratedTables generate_tables(Choices& choices, Features& features, const Domain& domain) {
  GeneratedTables generated;
  choices.repeat(SpanKind::table, {.min = 1, .max = 3, .percent = features.has(Feature::joins) ? 70U : 30U}, [&] {
    TableMaker(choices, features, domain, std::format("t{}", generated.tables.size())).add_to(generated);
  });
  return generated;
}

}  // namespace reweave::props
