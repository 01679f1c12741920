#include <array>

#include "props/trace/format/parts.h"

namespace reweave::props {
namespace {

constexpr std::array<std::string_view, 7> wait_kind_names{"rows", "space", "demand", "build", "open", "exit", "start"};

Json json_of_wait(const engine::WaitEdge& wait) {
  return {{"waiter", json_of_task(wait.waiter)},
          {"for", json_of_name(wait.kind, wait_kind_names)},
          {"blocker", json_of_task(wait.blocker)},
          {"exchange", wait.exchange},
          {"detail", wait.detail}};
}

engine::WaitEdge read_wait(const Field& wait) {
  return {read_task(wait["waiter"]), wait["for"].named<engine::WaitKind>(wait_kind_names), read_task(wait["blocker"]),
          wait["exchange"].up_to(), wait["detail"].text()};
}

Json json_of_misordered(const MisorderedRow& row) {
  return {{"position", row.position}, {"actual", json_of_row(row.actual)}, {"expected", json_of_row(row.expected)}};
}

MisorderedRow read_misordered(const Field& row) {
  return {row["position"].count(), row["actual"].row(), row["expected"].row()};
}

/// The first few are enough to look at, and a replay gives the rest.
template <class Element>
std::span<const Element> examples_of(const std::vector<Element>& all) {
  constexpr std::size_t most_examples = 1000;
  return std::span(all).first(std::min(all.size(), most_examples));
}

Json json_of_mismatch(const Mismatch& rows) {
  return {{"question", name_of(rows.question)},
          {"expected_count", rows.expected_count},
          {"actual_count", rows.actual_count},
          {"missing", json_of_rows(examples_of(rows.missing))},
          {"unexpected", json_of_rows(examples_of(rows.unexpected))},
          {"misordered", json_of_each(examples_of(rows.misordered), json_of_misordered)}};
}

Mismatch read_mismatch(const Field& rows) {
  const auto question = rows.find("question");
  return {rows["expected_count"].count(),
          rows["actual_count"].count(),
          rows["missing"].each(&Field::row),
          rows["unexpected"].each(&Field::row),
          rows["misordered"].each(read_misordered),
          question ? question->named<Question>(question_names) : Question::sqlite};
}

}  // namespace

Json json_of_task(engine::TaskId task) { return Json::array({task.branch, task.worker}); }

engine::TaskId read_task(const Field& task) {
  return {task.element(0).up_to(), task.element(1).up_to(engine::max_dop - 1)};
}

Json json_of_failure(const Failure& failure) {
  return {{"kind", name_of(failure.kind)},
          {"message", json_of_text(failure.message)},
          {"signature", json_of_text(failure.signature)},
          {"node", failure.node ? Json(*failure.node) : Json()},
          {"waits", json_of_each(failure.waits, json_of_wait)},
          {"rows", failure.rows ? json_of_mismatch(*failure.rows) : Json()},
          {"blame", failure.blame ? Json(name_of(*failure.blame)) : Json()},
          {"diagnosis", json_of_text(failure.diagnosis)}};
}

Failure read_failure(const Field& field) {
  Failure failure{.kind = field["kind"].named<FailureKind>(failure_kind_names),
                  .message = field["message"].text(),
                  .signature = field["signature"].text(),
                  .waits = field["waits"].each(read_wait),
                  .diagnosis = field["diagnosis"].text()};
  if (const auto node = field.find("node")) failure.node = node->up_to();
  if (const auto rows = field.find("rows")) failure.rows = read_mismatch(*rows);
  if (const auto blame = field.find("blame")) failure.blame = blame->named<Blame>(blame_names);
  return failure;
}

}  // namespace reweave::props
