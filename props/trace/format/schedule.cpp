#include "props/trace/format/parts.h"

namespace reweave::props {
namespace {

/// Trailing zeros are left out, and read back as zeros.
void trim_zeros(Json& array, std::size_t least) {
  while (array.size() > least && array.back() == 0) array.erase(array.size() - 1);
}

constexpr std::size_t event_heading = 4;

Json json_of_event(const sim::Event& event) {
  Json array = Json::array({event.step, event.thread.str(), to_string(event.kind), event.label});
  for (const std::int64_t value : event.values) array.push_back(value);
  trim_zeros(array, event_heading);
  return array;
}

Json json_of_step(const sim::Step& step) {
  Json array = Json::array({step.task, sim::to_string(step.op), step.object, step.value});
  trim_zeros(array, 2);
  return array;
}

const char* read_label(const Field& field) {
  constexpr std::size_t longest_label = 100;
  const std::string text = field.text();
  if (text.size() > longest_label) field.refuse("has a name that is too long");
  return sim::intern(text);
}

sim::Event read_event(const Field& field, std::size_t steps) {
  const auto kind = sim::parse_event_kind(field.element(2).text());
  if (!kind) field.refuse("has an unknown kind of event");
  sim::Event event{*kind, field.element(0).up_to(steps), sim::Name(read_label(field.element(1))),
                   read_label(field.element(3))};
  if (field.size() > event_heading + event.values.size()) field.refuse("has an event with too many values");
  for (std::size_t i = event_heading; i < field.size(); ++i)
    event.values[i - event_heading] = field.element(i).integer();
  return event;
}

sim::Step read_step(const Field& field, std::size_t steps) {
  const auto op = sim::parse_op(field.element(1).text());
  if (!op) field.refuse("has an unknown operation");
  // A step brings in at most one task and two objects.
  const auto optional_number = [&](std::size_t position) {
    return position < field.size() ? field.element(position).up_to(2 * steps + 1) : 0;
  };
  return {field.element(0).up_to(steps), *op, optional_number(2), optional_number(3)};
}

}  // namespace

Json json_of_events(const sim::Schedule& schedule) { return json_of_each(schedule.events, json_of_event); }

Json json_of_steps(const sim::Schedule& schedule) { return json_of_each(schedule.steps, json_of_step); }

sim::Schedule read_schedule(const Field& events, const Field& steps) {
  const std::size_t count = steps.size();
  sim::Schedule schedule{.steps = steps.each([&](const Field& step) { return read_step(step, count); }),
                         .events = events.each([&](const Field& event) { return read_event(event, count); })};
  const auto comes_earlier = [](const sim::Event& a, const sim::Event& b) { return a.step < b.step; };
  if (!std::is_sorted(schedule.events.begin(), schedule.events.end(), comes_earlier)) events.refuse("is out of order");
  return schedule;
}

}  // namespace reweave::props
