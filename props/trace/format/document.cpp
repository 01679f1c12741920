#include <array>
#include <charconv>
#include <format>

#include "props/io/files.h"
#include "props/trace/checksum.h"
#include "props/trace/format/parts.h"
#include "props/trace/format/text.h"

namespace reweave::props {
namespace {

constexpr std::string_view format_name = "reweave-trace";
constexpr std::array<std::string_view, 2> provenance_names{"generated", "user"};
constexpr std::array<std::string_view, 3> recipe_kind_names{"planned", "serial", "given"};
constexpr std::array<std::string_view, 2> scheduler_names{"simulator", "os_threads"};

Json json_of_fault(const Fault& fault) {
  if (const auto* from = std::get_if<FromStep>(&fault.when))
    return {{"kind", name_of(fault.kind)}, {"step", from->step}};
  const auto& at = std::get<AtChance>(fault.when);
  return {{"kind", name_of(fault.kind)}, {"task", json_of_task(at.task)}, {"chance", at.chance}};
}

Fault read_fault(const Field& fault) {
  const auto kind = fault["kind"].named<FaultKind>(fault_kind_names);
  if (const auto step = fault.find("step")) return {kind, FromStep{step->count()}};
  return {kind, AtChance{read_task(fault["task"]), fault["chance"].count()}};
}

Json json_of_decision(const Decision& decision) {
  return Json::array({json_of_text(decision.question), json_of_text(decision.answer)});
}

Decision read_decision(const Field& decision) { return {decision.element(0).text(), decision.element(1).text()}; }

Json json_of_source(const std::variant<Database, DatabaseFile>& source) {
  const auto* file = std::get_if<DatabaseFile>(&source);
  if (file == nullptr) return json_of_database(std::get<Database>(source));
  return {{"path", json_of_text(file->path)}, {"checksum", file->checksum}};
}

std::variant<Database, DatabaseFile> read_source(const Field& source) {
  if (const auto path = source.find("path")) return DatabaseFile{path->text(), source["checksum"].text()};
  return read_tables(source);
}

Json json_of_case(const Trace& trace) {
  return {{"provenance", json_of_name(trace.provenance, provenance_names)},
          {"sql", json_of_text(trace.sql)},
          {"settings", json_of_each(trace.settings, json_of_text)},
          {"fault", trace.fault ? json_of_fault(*trace.fault) : Json()},
          {"recipe", json_of_name(trace.recipe.kind, recipe_kind_names)},
          {"decisions", json_of_each(trace.recipe.decisions, json_of_decision)},
          {"plan", trace.plan.empty() ? Json() : Json::parse(trace.plan)},
          {"database", json_of_source(trace.database)}};
}

void read_case(const Field& field, Trace& trace) {
  trace.provenance = field["provenance"].named<Provenance>(provenance_names);
  trace.sql = field["sql"].text();
  trace.settings = field["settings"].each(&Field::text);
  if (const auto fault = field.find("fault")) trace.fault = read_fault(*fault);
  trace.recipe = {field["recipe"].named<Recipe::Kind>(recipe_kind_names), field["decisions"].each(read_decision)};
  if (const auto plan = field.find("plan")) trace.plan = plan->json().dump();
  trace.database = read_source(field["database"]);
}

/// A hash is text, since many readers of JSON round large numbers.
Json json_of_output(const OutputDigest& output) {
  return {{"rows", output.rows}, {"hash", std::format("{:016x}", output.hash)}};
}

OutputDigest read_output(const Field& field) {
  OutputDigest output{.rows = field["rows"].count()};
  const std::string hash = field["hash"].text();
  const char* end = hash.data() + hash.size();
  if (std::from_chars(hash.data(), end, output.hash, 16).ptr != end) field["hash"].refuse("is not hexadecimal");
  return output;
}

Json json_of_result(const Trace& trace) {
  return {{"verdict", trace.verdict ? Json(name_of(*trace.verdict)) : Json()},
          {"failure", trace.failure ? json_of_failure(*trace.failure) : Json()},
          {"digest", digest_of(trace)},
          {"scheduler", json_of_name(trace.scheduler, scheduler_names)},
          {"complete", trace.schedule.complete},
          {"preemptions", trace.preemptions},
          {"output", trace.output ? json_of_output(*trace.output) : Json()},
          {"rows_by_thread", trace.rows_by_thread}};
}

void read_result(const Field& field, Trace& trace) {
  if (const auto verdict = field.find("verdict")) trace.verdict = verdict->named<Verdict>(verdict_names);
  if (const auto failure = field.find("failure")) trace.failure = read_failure(*failure);
  trace.scheduler = field["scheduler"].named<Scheduler>(scheduler_names);
  trace.schedule.complete = field["complete"].flag();
  trace.preemptions = field["preemptions"].up_to();
  if (const auto output = field.find("output")) trace.output = read_output(*output);
  trace.rows_by_thread = field["rows_by_thread"].each([](const Field& node) { return node.each(&Field::count); });
}

/// Of the content rather than the text, so that line ends, indentation and the order of fields may change. It blanks
/// its own field.
std::string take_checksum(Json& document) {
  document["checksum"] = "";
  return checksum_of_text(nlohmann::json(document).dump());
}

void require_known_format(const Field& root) {
  const auto format = root.find("format");
  if (!format || format->json() != format_name) throw BadTrace("not a trace: it is some other JSON file");
  const std::uint64_t version = root["version"].count();
  if (version > trace_version) {
    throw BadTrace(std::format("the trace has version {}, from a newer reweave; this one reads version {}", version,
                               trace_version));
  }
  if (version == 0) root["version"].refuse("is 0");
}

void require_modest_size(std::string_view text) {
  if (text.size() <= max_trace_bytes) return;
  throw BadTrace(std::format("a trace of {} bytes passes the limit of {} MB", text.size(), max_trace_bytes >> 20));
}

}  // namespace

std::string to_json_text(const Trace& trace) {
  Json document{{"format", format_name},
                {"version", trace_version},
                {"checksum", ""},
                {"holds_user_rows", holds_user_rows(trace)},
                {"sqlite_version", trace.sqlite_version},
                {"result", json_of_result(trace)},
                {"case", json_of_case(trace)},
                {"events", json_of_events(trace.schedule)},
                {"steps", json_of_steps(trace.schedule)}};
  const std::string checksum = take_checksum(document);
  document["checksum"] = checksum;
  std::string text = lay_out(document);
  require_modest_size(text);
  return text;
}

Trace parse_trace(std::string_view text, Checksum checksum) {
  require_modest_size(text);
  Json document = parse_document(without_byte_order_mark(text));
  const Field root(document, "trace");
  require_known_format(root);
  const std::string claimed = root["checksum"].text();
  if (checksum == Checksum::verify && claimed != take_checksum(document)) {
    throw BadTrace("the trace has been edited or damaged: its checksum does not match its contents");
  }
  Trace trace;
  trace.sqlite_version = root["sqlite_version"].text();
  trace.schedule = read_schedule(root["events"], root["steps"]);
  read_case(root["case"], trace);
  read_result(root["result"], trace);
  return trace;
}

}  // namespace reweave::props
