#pragma once

#include "props/trace/format/field.h"
#include "props/trace/trace.h"

// The parts of a trace's file, each with its writer and its reader.

namespace reweave::props {

Json json_of_database(const Database& database);
Database read_tables(const Field& database);

Json json_of_task(engine::TaskId task);
engine::TaskId read_task(const Field& task);

Json json_of_failure(const Failure& failure);
Failure read_failure(const Field& field);

Json json_of_events(const sim::Schedule& schedule);
Json json_of_steps(const sim::Schedule& schedule);
sim::Schedule read_schedule(const Field& events, const Field& steps);

}  // namespace reweave::props
