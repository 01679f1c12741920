#include "props/harness/subject.h"

#include <algorithm>
#include <filesystem>
#include <format>

#include "engine/api/compile.h"
#include "engine/plan/plan_json.h"
#include "props/harness/run/serial_source.h"
#include "props/sqlite/needs.h"
#include "props/sqlite/snapshot.h"
#include "props/trace/checksum.h"
#include "props/trace/redaction.h"

namespace reweave::props {
namespace {

using Alternatives = std::span<const engine::Alternative>;

/// Several alternatives may share a name, as exchanges with different routings do. The second is then "repartition 2".
std::string answer_naming(Alternatives alternatives, std::size_t index) {
  const std::string_view name = alternatives[index].name;
  const auto earlier = std::ranges::count(alternatives.first(index), name, &engine::Alternative::name);
  return earlier == 0 ? std::string(name) : std::format("{} {}", name, earlier + 1);
}

/// Gives each question the first of its answers that is still unused, if that is on offer, and otherwise goes by cost.
class RecipeChooser final : public engine::Chooser {
 public:
  explicit RecipeChooser(std::vector<Decision> decisions) : unused_(std::move(decisions)) {}

  std::size_t choose(std::string_view question, Alternatives alternatives) override {
    const auto decision = std::ranges::find(unused_, question, &Decision::question);
    if (decision != unused_.end()) {
      const std::string answer = std::move(decision->answer);
      unused_.erase(decision);
      for (std::size_t i = 0; i < alternatives.size(); ++i) {
        if (answer_naming(alternatives, i) == answer) return i;
      }
    }
    return by_cost_.choose(question, alternatives);
  }

 private:
  std::vector<Decision> unused_;
  engine::CostChooser by_cost_;
};

class NotingChooser final : public engine::Chooser {
 public:
  NotingChooser(engine::Chooser& chooser, std::vector<Decision>& notes) : chooser_(chooser), notes_(notes) {}

  std::size_t choose(std::string_view question, Alternatives alternatives) override {
    const std::size_t answer = chooser_.choose(question, alternatives);
    notes_.push_back({std::string(question), answer_naming(alternatives, answer)});
    return answer;
  }

 private:
  engine::Chooser& chooser_;
  std::vector<Decision>& notes_;
};

std::size_t bytes_of_text_and_blobs(const Database& database) {
  std::size_t bytes = 0;
  for (const Table& table : database.tables) {
    for (const Row& row : table.rows) {
      for (const Value& value : row) {
        if (const auto* text = std::get_if<std::string>(&value)) bytes += text->size();
        if (const auto* blob = std::get_if<Blob>(&value)) bytes += blob->bytes.size();
      }
    }
  }
  return bytes;
}

std::vector<const engine::TableSchema*> scanned_tables(const engine::Plan* plan) {
  std::vector<const engine::TableSchema*> tables;
  if (plan == nullptr) return tables;
  engine::for_each_node(plan->root, [&](const engine::PlanNode& node) {
    if (const auto* scan = std::get_if<engine::Scan>(&node.operation)) tables.push_back(&scan->table->schema());
  });
  return tables;
}

}  // namespace

Subject::Subject(Case generated, Provenance provenance)
    : sql_(std::move(generated.sql)), settings_(std::move(generated.settings)), provenance_(provenance) {
  open_in_memory(std::move(generated.database));
}

Subject::Subject(engine::SqliteCatalog& catalog, std::string path, std::string sql, std::vector<std::string> settings)
    : sql_(std::move(sql)),
      settings_(std::move(settings)),
      provenance_(Provenance::user),
      source_(std::move(path)),
      connection_(Connection::borrow(catalog.connection())),
      catalog_(&catalog) {}

Subject::Subject(const Trace& trace) : sql_(trace.sql), settings_(trace.settings), provenance_(trace.provenance) {
  if (const auto* file = std::get_if<DatabaseFile>(&trace.database)) {
    source_ = file->path;
    own_catalog_ = engine::SqliteCatalog::open(file->path);
    catalog_ = own_catalog_.get();
    connection_ = Connection::borrow(catalog_->connection());
    checksum_ = checksum_of_tables(*connection_, sql_);
    // An older trace knows nothing of a table that a temporary one hides.
    if (checksum_ == file->checksum || checksum_of_tables(*connection_, sql_, Shadowed::left_out) == file->checksum)
      return;
    throw BadTrace(
        std::format("{} is not the database that the trace was made from: its checksum differs", file->path));
  }
  try {
    open_in_memory(std::get<Database>(trace.database));
  } catch (const SqliteError& error) {
    throw BadTrace(std::format("the trace's tables cannot be made: {}", error.what()));
  }
}

Subject::~Subject() = default;

void Subject::open_in_memory(Database database) {
  connection_.emplace(database);
  source_ = std::move(database);
  own_catalog_ = engine::SqliteCatalog::over(connection_->handle());
  catalog_ = own_catalog_.get();
}

engine::Settings Subject::settings(engine::Settings defaults) const {
  for (const std::string& assignment : settings_) defaults.set(assignment);
  return defaults;
}

Oracle& Subject::oracle() {
  // A generated case that is this large would take the time of thousands of others.
  constexpr OracleLimits for_generated{.rows = 100'000, .steps = 20'000'000};
  const OracleLimits limits = provenance_ == Provenance::generated ? for_generated : OracleLimits{};
  if (!oracle_) oracle_.emplace(*connection_, sql_, limits, serial_source(*catalog_));
  return *oracle_;
}

std::size_t Subject::table_rows() const { return count_rows(*connection_, sql_); }

Planned Subject::plan(const engine::Settings& settings, const Recipe& recipe) {
  if (recipe.kind == Recipe::Kind::serial) return {{compile_serial(sql_, *catalog_, settings), settings}, recipe};
  RecipeChooser by_recipe(recipe.decisions);
  Recipe followed;
  NotingChooser chooser(by_recipe, followed.decisions);
  return {{compile(sql_, *catalog_, settings, chooser), settings}, followed};
}

Planned Subject::draw_plan(const engine::Settings& settings, Choices& choices, Recipe& recipe) {
  engine::DrawnChooser drawn([&](std::uint32_t bound) { return static_cast<std::uint32_t>(choices.below(bound)); });
  NotingChooser chooser(drawn, recipe.decisions);
  return {{compile(sql_, *catalog_, settings, chooser), settings}, recipe};
}

Planned Subject::load_plan(const engine::Settings& settings, std::string_view json) {
  return {{engine::load_plan(json, *catalog_, settings), settings}, {.kind = Recipe::Kind::given}};
}

Planned Subject::plan_of(const Trace& trace) {
  if (trace.plan.empty()) return plan(settings(), trace.recipe);
  Planned planned = load_plan(settings(), trace.plan);
  planned.recipe = trace.recipe;
  return planned;
}

Database Subject::read_tables(const engine::Plan* plan) const {
  std::string names = sql_.empty() ? " " : sql_;
  for (const engine::TableSchema* table : scanned_tables(plan)) {
    names.insert(0, std::format("{}{} ", table->shadowed ? "main." : "", quote_name(table->name)));
  }
  return read_database(*connection_, names);
}

void Subject::spell_out(Trace& trace, const engine::Plan* plan) const {
  Database database = read_tables(plan);
  redact(database, trace.settings, sql_, plan);
  trace.database = std::move(database);
}

bool Subject::try_to_spell_out(Trace& trace, const engine::Plan* plan) const try {
  constexpr std::size_t most_rows = 20'000;
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  const auto is_reserved = [](std::string_view name) { return name.starts_with("sqlite_"); };
  if (sql_.empty() || std::ranges::any_of(names_in(sql_), is_reserved) ||
      std::ranges::any_of(scanned_tables(plan), is_reserved, &engine::TableSchema::name)) {
    return false;
  }
  std::error_code absent;
  // A pipe cannot be read again.
  const bool is_fleeting = !std::filesystem::is_regular_file(std::get<std::string>(source_), absent);
  if (!is_fleeting && table_rows() > most_rows) return false;
  Trace whole = trace;
  spell_out(whole, plan);
  const auto& database = std::get<Database>(whole.database);
  if (!is_fleeting && bytes_of_text_and_blobs(database) > most_bytes) return false;
  Connection(database).prepare(without_hints(sql_));
  trace = std::move(whole);
  return true;
} catch (const SqliteError&) {
  return false;
}

Trace Subject::start_trace(const engine::Settings& settings, Recipe recipe, const engine::Plan* plan) const {
  Trace trace{.provenance = provenance_,
              .sql = sql_,
              .settings = settings.assignments(),
              .plan = plan != nullptr ? plan_to_json(*plan) : "",
              .recipe = std::move(recipe),
              .sqlite_version = sqlite_version()};
  const auto* path = std::get_if<std::string>(&source_);
  if (provenance_ == Provenance::generated && path == nullptr) {
    trace.database = std::get<Database>(source_);
  } else if (path == nullptr) {
    spell_out(trace, plan);
  } else if (!try_to_spell_out(trace, plan)) {
    if (!checksum_) checksum_ = checksum_of_tables(*connection_, sql_);
    trace.database = DatabaseFile{std::filesystem::absolute(*path).lexically_normal(), *checksum_};
  }
  return trace;
}

Trace Subject::start_trace(const Planned& planned) const {
  return start_trace(planned.prepared.settings(), planned.recipe, &planned.prepared.plan());
}

Case case_of(const Trace& trace) { return {std::get<Database>(trace.database), trace.sql, trace.settings}; }

}  // namespace reweave::props
